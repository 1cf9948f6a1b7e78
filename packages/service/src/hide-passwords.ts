const URL_PASSWORD = /(:\/\/[^\s"/:]*:)[^\s"/]*@/g
const QUERY_PASSWORD = /([?&](?:ssl)?password=)[^\s"&\\]*/g

/** Blanks the password of every URL in the text. */
export function hidePasswords(text: string): string {
  return text.replace(URL_PASSWORD, '$1***@').replace(QUERY_PASSWORD, '$1***')
}
