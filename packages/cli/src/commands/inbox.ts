import { Command } from 'commander'
import { actionCommand } from '../operator/action-command.ts'
import { editCommand } from '../operator/edit-command.ts'
import { listCommand } from '../operator/list-command.ts'
import { pauseCommand } from '../operator/pause-command.ts'
import { rebuildCommand } from '../operator/rebuild-command.ts'
import { showCommand } from '../operator/show-command.ts'

export function inboxCommand(): Command {
  return new Command('inbox')
    .description('Inspect and mend received messages')
    .addCommand(listCommand('inbox'))
    .addCommand(showCommand('inbox'))
    .addCommand(actionCommand('inbox', 'replay', 'Run a parked, discarded or retrying message now'))
    .addCommand(editCommand())
    .addCommand(actionCommand('inbox', 'compensate', "Have the subscription run the message's compensation"))
    .addCommand(actionCommand('inbox', 'discard', 'Give up on a message, and let its key go on'))
    .addCommand(pauseCommand('pause', 'Stop running handlers; messages are still received'))
    .addCommand(pauseCommand('resume', 'Run handlers again'))
    .addCommand(rebuildCommand())
}
