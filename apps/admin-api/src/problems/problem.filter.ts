import { Catch, HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { log, reportFault } from '#runtime/log.js';
import { DatabaseConnection } from '../storage/database-connection.js';
import { lostReference } from './lost-reference.js';
import { Problem } from './problem.js';
import { sendProblem } from './send-problem.js';

@Catch()
export class ProblemFilter implements ExceptionFilter {
  constructor(private readonly database: DatabaseConnection) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const http = host.switchToHttp();
    sendProblem(http.getResponse<FastifyReply>(), this.explain(error, http.getRequest<FastifyRequest>()));
  }

  private explain(error: unknown, request: FastifyRequest): Problem {
    if (error instanceof Problem) return error;
    if (error instanceof HttpException && error.getStatus() < 500) return refusedByFramework(error, request);
    const lost = lostReference(error);
    if (lost) return lost;
    if (this.database.isToBlameFor(error)) {
      reportFault('Cannot use the database', error);
      return new Problem('SERVICE_UNAVAILABLE', 'The database is not available; try again shortly');
    }
    log.error({ error, method: request.method, route: request.routeOptions.url }, 'A request failed');
    return new Problem(
      'INTERNAL_ERROR',
      "The request failed through Hookrail's own fault, which it has logged",
    );
  }
}

/** The framework's own messages quote the URL and headers. */
function refusedByFramework(error: HttpException, request: FastifyRequest): Problem {
  switch (error.getStatus()) {
    case 404:
      return new Problem('ROUTE_NOT_FOUND', 'No route has this method and path; all start with /api/v1');
    case 413:
      return Problem.inField(
        'body',
        `is over this route's limit of ${request.routeOptions.bodyLimit} bytes`,
        'PAYLOAD_TOO_LARGE',
      );
    case 415:
      return Problem.inField('Content-Type', 'must be a media type, such as application/json');
    default:
      return Problem.inField('body', 'could not be read whole');
  }
}
