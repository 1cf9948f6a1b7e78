// A saga takes steps across services, and undoes them if one fails. It is a subscription like any other, whose handler
// locks the saga's row and gives it one turn (turn.ts). It is running, undoing, completed or undone. A turn's change of
// state and the messages that it sends commit together.

export { addSaga } from './add-saga.ts'
export type {
  Saga,
  SagaContext,
  SagaDefinition,
  SagaOptions,
  SagaStep,
  UndoneContext,
  UndoReason,
} from './types.ts'
