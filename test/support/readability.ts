/** WCAG's least contrast for large text. It tells a colour that a theme forgot from one that is merely muted. */
const MIN_CONTRAST = 3

/** What a reader could not make out among these elements: text too like its background, and a page wider than its window. */
export const findUnreadable = (page, selector) =>
  page.locator(selector).evaluateAll((roots, least) => {
    const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
    function luminance(colours) {
      for (const colour of ['white', ...colours]) {
        canvas.fillStyle = colour
        canvas.fillRect(0, 0, 1, 1)
      }
      const [red, green, blue] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) => (byte / 255) ** 2.2)
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05
    }
    const behind = (element) =>
      element ? [...behind(element.parentElement), getComputedStyle(element).backgroundColor] : []
    const hasText = (element) =>
      element.checkVisibility() &&
      [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim())

    const texts = roots.flatMap((root) => [...root.querySelectorAll('*')]).filter(hasText)
    const faint = texts.filter((element) => {
      const ratio =
        luminance([...behind(element), getComputedStyle(element).color]) / luminance(behind(element))
      return Math.max(ratio, 1 / ratio) < least
    })
    const { scrollWidth, clientWidth } = document.documentElement
    return [
      ...(texts.length === 0 ? ['no text'] : []),
      ...(scrollWidth > clientWidth ? [`${scrollWidth} px wide`] : []),
      ...faint.map((element) => `${element.className}: ${element.textContent}`),
    ]
  }, MIN_CONTRAST)
