import { Command } from 'commander'
import { actionCommand } from '../operator/action-command.ts'
import { listCommand } from '../operator/list-command.ts'
import { showCommand } from '../operator/show-command.ts'

export function heldCommand(): Command {
  return new Command('held')
    .description('Inspect and decide prepared and scheduled messages')
    .addCommand(listCommand('held'))
    .addCommand(showCommand('held'))
    .addCommand(
      actionCommand('held', 'commit', 'Release a message; a prepared one is released by its service'),
    )
    .addCommand(actionCommand('held', 'rollback', 'Drop a message; a prepared one is dropped by its service'))
}
