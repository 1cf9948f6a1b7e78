import { Command } from 'commander'
import { actionCommand } from '../operator/action-command.ts'
import { listCommand } from '../operator/list-command.ts'
import { showCommand } from '../operator/show-command.ts'

export function outboxCommand(): Command {
  return new Command('outbox')
    .description('Inspect and mend messages on their way out')
    .addCommand(listCommand('outbox'))
    .addCommand(showCommand('outbox'))
    .addCommand(actionCommand('outbox', 'retry', 'Try a message that the broker refused again now'))
    .addCommand(
      actionCommand('outbox', 'republish', 'Publish a message again; an inbox that has it ignores it'),
    )
    .addCommand(actionCommand('outbox', 'discard', 'Give up publishing a message, and let its key go on'))
}
