import { expect, onTestFinished, test, vi } from 'vitest'
import { browserPath, launchBrowser } from '../support/browser.ts'
import { findUnreadable } from '../support/readability.ts'
import { createStackHome, PATIENTLY } from '../support/up-process.ts'

test.skipIf(!browserPath)(
  "Swagger UI's tour leads from an order to its points and its timeline, with nothing typed but each API's token",
  async () => {
    const { port, up } = await createStackHome()
    await up({ API_TOKEN: 'the-token' })
    const browser = await launchBrowser()
    onTestFinished(() => browser.close())
    let page = await (await browser.newContext()).newPage()
    async function follow(name) {
      const opened = page.context().waitForEvent('page')
      await page.getByRole('link', { name }).first().click()
      page = await opened
    }
    async function authorize() {
      await page.getByRole('button', { name: 'Authorize', exact: true }).click()
      await page.locator('.auth-container input').fill('the-token')
      await page.locator('.auth-container .authorize').click()
      await page.locator('.btn-done').click()
    }
    async function execute(expected, patience = PATIENTLY) {
      await page.getByRole('button', { name: 'Execute' }).click()
      await vi.waitFor(
        async () => expect(await page.locator('.live-responses-table').innerText()).toMatch(expected),
        patience,
      )
    }

    await page.goto(`http://127.0.0.1:${port + 2}`)
    await follow('Orders API')
    await authorize()
    await follow('Place an order')
    // On a busy machine the wait may run out before the order is completed.
    await execute(/201.*"status": "(completed|placed)".*preference-applied: wait=5/s)
    const desktop = page.viewportSize()
    await page.setViewportSize({ width: 375, height: 700 })
    for (const isDark of [true, false]) {
      await page.evaluate((dark) => document.documentElement.classList.toggle('dark-mode', dark), isDark)
      await expect
        .poll(() => findUnreadable(page, '.information-container, .opblock-body'), PATIENTLY)
        .toEqual([])
    }
    await page.setViewportSize(desktop)
    await follow('List orders')
    await vi.waitFor(() => execute(/"status": "completed",\s+"pointsEarned": 15/, 3000), PATIENTLY)
    await follow('Read the user')
    await authorize()
    await execute(/"balance": 15/)
    await follow('their ledger')
    await execute(/"balanceAfter": 15/)
    await follow('Place another')
    await page
      .locator('.opblock-section-request-body select.examples-select-element')
      .selectOption('redeeming')
    await execute(/201.*"amountDue": 1520/s)
    await follow('in the console')
    await page.getByText('In the inbox of points').waitFor()
  },
)
