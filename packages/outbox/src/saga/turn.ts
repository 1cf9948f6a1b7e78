// The rules of a saga: what one message does to it.
//
//   running -> completed        It takes each step in turn, and waits for its reply.
//   running -> undoing          A step failed or timed out, or an operator said so.
//   undoing -> undone           It undoes the steps that it has taken, last first.
//   undone  -> undoing          A late reply says that a step has happened which it has not undone.
//
// The invariant: unless the saga completes, each step that happens gets one undo, which comes after it.

import { v7 as uuidv7 } from 'uuid'
import { type HandlerContext, isDatabaseFault, type Message, TandemError } from '../index.ts'
import type { Control } from './control.ts'
import { mayHaveTimedOut, putOffMs } from './doubts.ts'
import type { Plan } from './plan.ts'
import { type Call, Caller, type Sent } from './step-context.ts'
import type { Command, Entry, Kept, ReplyWait, Rest, Store, StoredSaga } from './store.ts'
import type { SagaStep, UndoReason } from './types.ts'
import { type KeyOf, keysForUndo } from './undo-order.ts'

type AnyStep<Tx> = SagaStep<Tx, unknown>

const LATE = 'it is late, or a repeat'

const idsOf = (sent: Sent[]) => sent.map(({ id }) => id)

/** One message's turn with a locked saga. All that it does commits with that message's outcome. */
export class Turn<Tx> {
  readonly #log: Entry[] = []
  readonly #caller: Caller<Tx>
  /** If the message is a reply, the id of what it answers. */
  #answers: string | null = null
  #commands: Command[] | undefined

  constructor(
    private readonly plan: Plan<Tx>,
    private readonly store: Store,
    private readonly saga: StoredSaga,
    private readonly message: Kept,
    private readonly context: HandlerContext<Tx>,
    /** What is being handled. That is `message`, unless this had come early and was set aside. */
    private readonly handled: Message,
  ) {
    this.#caller = new Caller(plan, saga, context, handled)
  }

  start(): Promise<void> {
    this.#note('started')
    return this.#goOn()
  }

  async reply(): Promise<void> {
    const { saga, message } = this
    const { status, progress } = saga
    const { type, causationId } = message
    const { awaited } = progress
    this.#answers = causationId
    if (message.id !== this.handled.id) progress.repeating = true
    if (!awaited?.ids.some((id) => id === causationId)) return this.#lateReply()

    const step = this.#step(awaited.step)
    if (status === 'undoing' && (type === awaited.done || type === step?.undone?.type)) {
      this.#note('undo_confirmed', awaited.step)
    } else if (status === 'running' && (type === awaited.done || type === step?.done.type)) {
      const isLate =
        mayHaveTimedOut(saga, awaited, step?.timeoutMs, message) &&
        (await this.store.readDoubts(saga)).restored
      progress.replies.push([awaited.step, message])
      if (isLate) await this.#turnBack(awaited.step, 'timeout')
      else this.#note('done', awaited.step)
    } else if (status === 'running' && (type === awaited.failed || type === step?.failed?.type)) {
      // Of several commands, the others may have been carried out.
      if (awaited.ids.length === 1) progress.taken.pop()
      await this.#turnBack(awaited.step, 'failed')
    } else {
      return this.#ignore(`step ${awaited.step} expects no such reply`)
    }
    return this.#goOn()
  }

  async control({ action, step }: Control): Promise<void> {
    const { status, progress } = this.saga
    const { awaited } = progress
    const present = awaited?.step ?? progress.taken.at(-1)

    if (action === 'timeout' && awaited?.timeoutAgeMs) {
      progress.timerAgeMs = null
      if (await this.#waitsOn(awaited, awaited.timeoutAgeMs)) {
        await this.#setTimer(awaited.putOffToAgeMs ?? awaited.timeoutAgeMs)
        return this.#save({})
      }
      await this.#turnBack(awaited.step, 'timeout')
    } else if (action === 'undo' && status === 'running' && present) {
      await this.#turnBack(present, 'operator')
    } else if (action === 'skip' && status === 'undoing' && present === step) {
      this.#note('undo_skipped', step)
      if (!awaited) progress.taken.pop()
    } else if (action === 'retry' && present && !awaited && status !== 'completed') {
      this.#note('retried', present)
      // The operator has seen what an undo waits for, and says that it is to go.
      for (const command of await this.#commandsOf(present)) command.state = 'answered'
    } else {
      return this.#ignore(`the saga has no use for this ${action} any more`)
    }
    return this.#goOn()
  }

  async #waitsOn(wait: ReplyWait, timeoutAgeMs: number): Promise<boolean> {
    const { ageMs } = this.saga
    if (ageMs < (wait.putOffToAgeMs ?? timeoutAgeMs)) return true
    const ms = putOffMs(this.saga, wait, await this.store.readDoubts(this.saga))
    if (ms) Object.assign(wait, { putOffMs: ms, putOffToAgeMs: ageMs + ms })
    return ms !== undefined
  }

  /** A reply for which it does not wait. On its way back it may learn from that, or have been held up for want of it. */
  async #lateReply(): Promise<void> {
    const { saga, message } = this
    const { progress } = saga
    const step = progress.cause && saga.askedBy ? this.#step(saga.askedBy) : undefined
    if (!step) return this.#ignore(LATE)
    if (!('data' in saga.start)) return this.#ignore('it is late, and the saga has been erased')

    const isDone = message.type === step.done.type
    const isNews = isDone && !this.#replyOf(step.name)
    const isOwed = isDone && progress.unsure?.includes(step.name)
    const wasAwaited = !progress.awaited && progress.taken.at(-1) === step.name
    if (isOwed) this.#note('done', step.name)
    else this.#note('ignored', null, LATE)
    if (isNews) {
      progress.replies.push([step.name, message])
      await this.#suspectLaterSteps()
    }
    if (isOwed) {
      progress.unsure = progress.unsure?.filter((name) => name !== step.name)
      progress.taken.push(step.name)
      if (saga.status === 'undone') progress.reopened = true
      saga.status = 'undoing'
    }
    if (wasAwaited || (isOwed && !progress.awaited)) return this.#goOn()
    return this.#save(isOwed || isNews ? {} : undefined)
  }

  async #turnBack(step: string, reason: UndoReason): Promise<void> {
    this.#note(reason, step)
    this.saga.status = 'undoing'
    this.saga.progress.cause = { step, reason }
    await this.#suspectLaterSteps()
  }

  /**
   * Before a restore, the saga may have gone further. It then knows the replies to those steps only by the ids that
   * their commands would have had. So it works those out, and is ready to undo each step that is said to be done.
   */
  async #suspectLaterSteps(): Promise<void> {
    const { progress } = this.saga
    const later = this.plan.steps.filter(
      ({ name }) => name !== progress.cause?.step && !progress.taken.includes(name) && !this.#replyOf(name),
    )
    if (later.length === 0 || !(await this.store.readDoubts(this.saga)).restored) return
    for (const step of later) {
      const { name } = step
      const standIns = Object.fromEntries(this.plan.steps.map((other) => [other.name, {}]))
      const sent = await this.#caller
        .rehearse(['sent', name], (data, context) => step.send(data, context), standIns)
        // It may need a reply that has yet to come, and is tried again with each that does.
        .catch((error: unknown) => (isDatabaseFault(error) ? Promise.reject(error) : []))
      const known = new Set((await this.#commandsOf(name)).map(({ id }) => id))
      this.#noteSent(
        'maybe_sent',
        name,
        sent.filter(({ id }) => !known.has(id)),
      )
      this.#markUnsure(name)
    }
  }

  async #goOn(): Promise<void> {
    const { progress, status } = this.saga
    progress.awaited = null as ReplyWait | null
    const rest = await (status === 'running' ? this.#forward() : this.#backward())
    await this.#setTimer(progress.awaited?.timeoutAgeMs)
    await this.#save(rest)
  }

  /** Takes the first step that it has not taken, wherever this release has put that. */
  async #forward(): Promise<Rest> {
    const { progress, ageMs } = this.saga
    const left = this.plan.steps.filter(({ name }) => !progress.taken.includes(name))
    const gone = progress.taken.find((name) => !this.#step(name))
    const added = left.find(({ name }) => !progress.steps.includes(name))
    if (gone && added)
      return this.#stuck(
        gone,
        `this release lacks step ${gone}, and its new step ${added.name} may be the same`,
      )
    progress.steps = this.plan.steps.map(({ name }) => name)
    const [step] = left
    if (!step) return this.#end('completed', (data, context) => this.plan.completed?.(data, context))

    const { name, done, failed, timeoutMs } = step
    const timeoutAgeMs = timeoutMs && ageMs + timeoutMs
    // Begun together, the timer and the command share a statement.
    const [, sent] = await Promise.all([
      this.#setTimer(timeoutAgeMs),
      this.#send('sent', name, (data, context) => step.send(data, context)),
    ])
    if (sent.length === 0)
      throw new TandemError('invalid_option', `Step ${name} enqueued nothing, so no reply can come`)
    progress.taken.push(name)
    progress.awaited = { step: name, ids: idsOf(sent), done: done.type, failed: failed?.type, timeoutAgeMs }
    return this.#waitFor(name, `step ${name} has had no reply`, timeoutMs)
  }

  /** Undoes what it has taken, last first, as far as an undo that must wait, or be confirmed. */
  async #backward(): Promise<Rest> {
    const { progress } = this.saga
    for (let name = progress.taken.at(-1); name !== undefined; name = progress.taken.at(-1)) {
      const step = this.#step(name)
      if (!step) return this.#stuck(name, `step ${name} must be undone, and this release has no such step`)
      const undo: Call<Tx> = (data, context) => step.undo?.(data, context)
      const keyOf = await this.#keysForUndo(name, undo)
      if (!keyOf) return this.#waitFor(name, `the undo of step ${name} waits for replies to its commands`)
      const ids = idsOf(await this.#send('undo_sent', name, undo, keyOf))
      progress.taken.pop()
      // With no reply to go by, the undo may have found nothing to send.
      if (ids.length === 0 && !this.#replyOf(name)) this.#markUnsure(name)
      if (step.undone && ids.length > 0) {
        progress.awaited = { step: name, ids, done: step.undone.type }
        return this.#waitFor(name, `the undo of step ${name} has not been confirmed`)
      }
    }
    const cause = progress.cause as NonNullable<typeof progress.cause>
    return this.#end('undone', (data, context) => this.plan.undone?.(data, { ...context, ...cause }))
  }

  async #keysForUndo(step: string, undo: Call<Tx>): Promise<KeyOf | undefined> {
    const commands = await this.#commandsOf(step)
    // Beside its command, a step that is done may have sent other messages, which nobody is to answer.
    const doneBy = step === this.saga.progress.cause?.step ? undefined : this.#replyOf(step)?.causationId
    const asked = commands.find(({ id }) => id === doneBy)?.type
    const open: Command[] = []
    for (const command of commands) {
      const { id, type, state } = command
      if (state === 'answered' || state === 'rolled_back' || id === this.#answers || type !== (asked ?? type))
        continue
      // One that was scheduled, and has yet to go, would come after its undo.
      if (state === 'open' || (await this.context.rollback(id)).outcome !== 'decided') open.push(command)
    }
    return keysForUndo(commands, open, () => this.#caller.rehearse(['undo_sent', step], undo))
  }

  /** Has a timeout come by the time that the saga is this old, or with no age calls it off. */
  async #setTimer(ageMs: number | undefined): Promise<void> {
    const { id, progress } = this.saga
    const { timerAgeMs } = progress
    // One that is due sooner is left, and is set again if it comes. So quick steps write no timer each.
    if (ageMs ? timerAgeMs && timerAgeMs <= ageMs : !timerAgeMs) return
    progress.timerAgeMs = ageMs ?? null
    if (!ageMs) return void (await this.context.cancel(this.plan.control, id))
    // A derived id would come again after a restore, and the inbox would drop this timeout if it had seen the first.
    const options = { id: uuidv7(), delayMs: ageMs - this.saga.ageMs, replaceKey: id, causedBy: this.handled }
    await this.context.enqueue(this.plan.control, { id, action: 'timeout', step: null }, options)
  }

  #waitFor(step: string, stuckReason: string, timeoutMs = 0): Rest {
    return { step, stuckReason, stuckInMs: timeoutMs + this.plan.stuckAfterMs }
  }

  #stuck(step: string, stuckReason: string): Rest {
    this.#note('stuck', step, stuckReason)
    return { step, stuckReason, stuckInMs: 0 }
  }

  async #end(status: 'completed' | 'undone', hook: Call<Tx>): Promise<Rest> {
    if (!this.saga.progress.reopened) await this.#caller.call([status], hook)
    this.saga.status = status
    this.#note(status)
    return { step: null }
  }

  async #send(kind: 'sent' | 'undo_sent', step: string, work: Call<Tx>, keyOf?: KeyOf): Promise<Sent[]> {
    const sent = await this.#caller.call([kind, step], work, keyOf)
    this.#noteSent(kind, step, sent)
    return sent
  }

  #ignore(why: string): Promise<void> {
    this.#note('ignored', null, why)
    return this.#save(undefined)
  }

  async #save(rest: Rest | undefined): Promise<void> {
    const { plan, store, saga, context, handled } = this
    const early = await store.save(saga, rest, this.#log)
    if (early.length === 0) return
    const steps = new Map(
      this.#log.map(({ kind, messageId, step }) => [messageId, kind === 'undo_sent' ? null : step]),
    )
    for (const reply of early) {
      saga.askedBy = steps.get(reply.causationId as string)
      await new Turn(plan, store, saga, reply, context, handled).reply()
    }
  }

  #note(kind: Entry['kind'], step: string | null = null, detail: string | null = null): void {
    const { id, type } = this.message
    this.#log.push({ kind, step, detail, messageId: id, type, answers: this.#answers })
  }

  #noteSent(kind: Entry['kind'], step: string, sent: Sent[]): void {
    for (const { id, type, key } of sent)
      this.#log.push({ kind, step, detail: null, messageId: id, type, key })
  }

  #markUnsure(step: string): void {
    const { progress } = this.saga
    if (this.#step(step)?.undo) progress.unsure = [...new Set(progress.unsure).add(step)]
  }

  async #commandsOf(step: string): Promise<Command[]> {
    this.#commands ??= await this.store.readCommands(this.saga)
    return this.#commands.filter((command) => command.step === step)
  }

  #replyOf(step: string): Kept | undefined {
    return this.saga.progress.replies.find(([name]) => name === step)?.[1]
  }

  #step(name: string): AnyStep<Tx> | undefined {
    return this.plan.steps.find((step) => step.name === name)
  }
}
