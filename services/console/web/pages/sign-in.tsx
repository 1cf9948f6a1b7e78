import { useState } from 'react'
import { queries, storeToken } from '../api.ts'
import { Notice } from '../components/states.tsx'
import { BASE_PATH } from '../urls.ts'

export function SignInPage() {
  const [tried, setTried] = useState(false)

  async function signIn(form: FormData) {
    storeToken(String(form.get('token')).trim())
    await queries.invalidateQueries()
    setTried(true)
  }

  return (
    <main className="sign-in">
      <form className="card padded stack" action={signIn}>
        <h1 className="row">
          <img src={`${BASE_PATH}/icon.svg`} alt="" width={26} height={26} /> Tandem
        </h1>
        <p className="muted">
          Enter this console’s <code>ADMIN_TOKEN</code>, or to look without acting its{' '}
          <code>VIEWER_TOKEN</code>. The tab keeps it until you close it or sign out.
        </p>
        <label className="field">
          Token
          {/* biome-ignore lint/a11y/noAutofocus: the only field of the page */}
          <input name="token" type="password" required autoFocus pattern="[ -~]+" title="ASCII characters" />
        </label>
        <div role="alert" hidden={!tried}>
          <Notice tone="bad" title="That is not the token" />
        </div>
        <button type="submit" className="button" data-tone="info">
          Sign in
        </button>
      </form>
    </main>
  )
}
