import { Type } from 'typebox'
import { Identifier } from '../events/events.ts'

/** A user's id is a segment of a URL's path, where clients resolve `.` and `..` away, even when they are escaped. */
export const UserId = Type.String({
  ...Identifier,
  pattern: '^(?!\\.\\.?$)[^\\u0000-\\u001f\\u007f-\\u009f]*$',
  description: '1 to 128 characters, none of them a control character, and not "." or ".."',
})
