/** The action that settles a problem of a stream. */
export interface StreamCure {
  action: 'accept-loss' | 'retire' | 'renew-id' | 'take-over'
  subscription: string | null
}

/** More flags may follow it. A subscription's name needs no quotes, but may look like a flag. */
export function cureCommand({ action, subscription }: StreamCure): string {
  if (subscription === null) return `tandem stream ${action}`
  return `tandem stream ${action} ${subscription.startsWith('-') ? '--subscription=' : ''}${subscription}`
}
