import { Module } from '@nestjs/common'
import { TypeOrmModule } from '@nestjs/typeorm'
import { TandemModule } from '@tandem/outbox/nestjs'
import { fromTypeOrm } from '@tandem/outbox/typeorm'
import { DataSource } from 'typeorm'
import { User } from './user.entity'
import { UsersController } from './users.controller'
import { WelcomeService } from './welcome.service'

@Module({
  imports: [
    TypeOrmModule.forRoot({
      type: 'postgres',
      url: process.env.DATABASE_URL,
      entities: [User],
      synchronize: true,
    }),
    TandemModule.forRootAsync({
      inject: [DataSource],
      useFactory: (dataSource: DataSource) => ({
        db: fromTypeOrm(dataSource),
        source: 'users',
        amqpUrl: process.env.AMQP_URL,
        exchange: process.env.AMQP_EXCHANGE,
        migrate: true,
        relay: true,
      }),
    }),
  ],
  controllers: [UsersController],
  providers: [WelcomeService],
})
export class AppModule {}
