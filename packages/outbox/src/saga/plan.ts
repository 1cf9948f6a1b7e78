import { type EventType, TandemError } from '../index.ts'
import { type OptionNames, requireKnownOptions } from '../options.ts'
import { type Control, controlOf } from './control.ts'
import type { AnyEvent, SagaDefinition, SagaStep } from './types.ts'

const MAX_WAIT_MS = 10 ** 12
const STEP_NAME = /^[^\p{Cc}\p{Cs}]{1,120}$/u

/** A definition that can work, with what follows from it. */
export interface Plan<Tx> extends Omit<SagaDefinition<Tx, unknown>, 'steps'> {
  name: string
  steps: readonly SagaStep<Tx, unknown>[]
  /** Every event that a step may get back, by type. */
  replyEvents: Map<string, AnyEvent>
  control: EventType<Control>
  stuckAfterMs: number
}

const OF_SAGA: OptionNames<SagaDefinition<unknown, unknown>> = {
  startedBy: true,
  id: true,
  steps: true,
  completed: true,
  undone: true,
}

const OF_STEP: OptionNames<SagaStep<unknown, unknown>> = {
  name: true,
  send: true,
  done: true,
  failed: true,
  timeoutMs: true,
  undo: true,
  undone: true,
}

const isEvent = (given: AnyEvent | undefined) => typeof given?.problemWith === 'function'
const isFunction = (given: unknown) => typeof given === 'function'
const isWait = (ms: number) => Number.isInteger(ms) && ms >= 1 && ms <= MAX_WAIT_MS

export function toPlan<Tx>(
  name: string,
  definition: SagaDefinition<Tx, unknown>,
  stuckAfterMs: number,
): Plan<Tx> {
  function require(holds: boolean, problem: string): void {
    if (!holds) throw new TandemError('invalid_option', `Cannot add saga ${name}: ${problem}`)
  }
  requireKnownOptions(`The definition of saga ${name}`, definition, OF_SAGA)
  require(isEvent(definition?.startedBy), 'startedBy must be an event')
  const { startedBy, id, completed, undone } = definition
  const steps = definition.steps as Plan<Tx>['steps']
  require(isFunction(id), 'id must be a function')
  require([completed, undone].every(
    (hook) => !hook || isFunction(hook),
  ), 'completed and undone must be functions')
  require(Array.isArray(steps) && steps.length > 0, 'it has no steps')
  require(isWait(stuckAfterMs), 'stuckAfterMs must be a whole number above 0')

  const replyEvents = new Map<string, AnyEvent>()
  for (const [index, step] of steps.entries()) {
    require(typeof step?.name === 'string' &&
      STEP_NAME.test(step.name), `step ${index + 1} needs a name of 1 to 120 characters`)
    require(steps.findIndex(({ name }) => name === step.name) === index, `two steps are named ${step.name}`)
    const its = `step ${step.name}`
    requireKnownOptions(`Step ${step.name} of saga ${name}`, step, OF_STEP)
    require(isFunction(step.send), `${its} needs a send function`)
    require(!step.undo || isFunction(step.undo), `the undo of ${its} must be a function`)
    require(!step.undone || isFunction(step.undo), `${its} has undone, but no undo to confirm`)
    require(step.timeoutMs === undefined ||
      isWait(step.timeoutMs), `the timeoutMs of ${its} must be a whole number above 0`)
    for (const role of ['done', 'failed', 'undone'] as const) {
      const event = step[role]
      require(isEvent(event) ||
        (event === undefined && role !== 'done'), `${role} of ${its} must be an event`)
      require(event?.type !==
        startedBy.type, `${startedBy.type} cannot both start it and be a reply of ${its}`)
      if (event) replyEvents.set(event.type, event)
    }
    require(step.done.type !== step.failed?.type, `${its} has one type for done and failed`)
  }
  return { ...definition, name, steps: [...steps], replyEvents, control: controlOf(name), stuckAfterMs }
}
