#!/usr/bin/env node
import { Command } from 'commander'
import { runProgram } from './run-program.ts'

const program = new Command('tandem').description('A transactional outbox for PostgreSQL and RabbitMQ')

await runProgram(program)
