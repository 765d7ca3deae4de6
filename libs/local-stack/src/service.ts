import { UserError } from '#runtime/user-error.js';
import { type Claim, claimFolder } from './claim.js';
import { pollUntil } from './poll.js';
import { choosePorts } from './ports.js';
import { processFailure } from './process-failure.js';
import type { StartOptions } from './start-options.js';
import type { SupervisedProcess } from './supervised-process.js';

/** What sets one kind of server apart. */
export interface ServiceDefinition<PortName extends string> {
  title: string;
  dir: string;
  portNames: readonly PortName[];
  /** Runs under the folder's claim. Creates the data if there is none, and starts the server. */
  launch(ports: Record<PortName, number>, signal?: AbortSignal): Promise<SupervisedProcess>;
  /** Seen in the log before `probe` is tried, so that a stranger on the same port is never called. */
  readyLine: string;
  /** Rejects unless the server answers a real request. */
  probe(ports: Record<PortName, number>): Promise<void>;
  /** Matches the log of a start that failed for a passing reason. */
  passingFailure: RegExp;
  /** Runs after the server's main process has ended. */
  cleanUp?(): Promise<void>;
}

export interface ServiceControls {
  /** Of the latest start. */
  readonly pid: number;
  /** Shuts down in order, and resolves once the process is gone. Safe to repeat. */
  stop(): Promise<void>;
  /** As `kill -9`. */
  kill(): Promise<void>;
  /** Brings the service back on the same port, with its data. Does nothing if it is running. */
  start(): Promise<void>;
}

const READY_TIMEOUT_MS = 180_000;
const LAUNCH_ATTEMPTS = 5;

/** The life of one server: claim its folder, launch it, see it answer, and end it. */
export class Service<PortName extends string> implements ServiceControls {
  pid = 0;
  private boundPorts?: Record<PortName, number>;
  private running?: { child: SupervisedProcess; claim: Claim };
  private lastTransition: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly definition: ServiceDefinition<PortName>,
    private readonly onCrash: StartOptions['onCrash'],
  ) {}

  get ports(): Record<PortName, number> {
    if (!this.boundPorts) throw new Error(`${this.definition.title} has not been started`);
    return this.boundPorts;
  }

  start(signal?: AbortSignal): Promise<void> {
    return this.inTurn(async () => {
      if (this.running && !this.running.child.hasEnded) return;
      await this.end('kill');
      const claim = await claimFolder(this.definition.dir);
      try {
        const child = await this.launchUntilReady(signal);
        this.running = { child, claim };
        this.pid = child.pid;
        void this.reportCrash(child);
      } catch (error) {
        await claim.release();
        throw error;
      }
    });
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.end('stop'));
  }

  kill(): Promise<void> {
    return this.inTurn(() => this.end('kill'));
  }

  private inTurn(transition: () => Promise<void>): Promise<void> {
    const done = this.lastTransition.then(transition);
    this.lastTransition = done.catch(() => undefined);
    return done;
  }

  private async end(how: 'stop' | 'kill'): Promise<void> {
    if (!this.running) return;
    const { child, claim } = this.running;
    this.running = undefined;
    try {
      await child[how]();
      await this.definition.cleanUp?.();
    } finally {
      await claim.release();
    }
  }

  private async launchUntilReady(signal?: AbortSignal): Promise<SupervisedProcess> {
    const { title, dir, portNames, passingFailure } = this.definition;
    for (let attempt = 1; ; attempt++) {
      signal?.throwIfAborted();
      const ports = this.boundPorts ?? (await choosePorts(dir, portNames));
      const child = await this.definition.launch(ports, signal);
      const settled = await pollUntil(
        async () => child.hasEnded || signal?.aborted || this.answers(child, ports),
        READY_TIMEOUT_MS,
      );
      if (settled && !child.hasEnded && !signal?.aborted) {
        this.boundPorts = ports;
        return child;
      }

      await child.kill();
      await this.definition.cleanUp?.();
      signal?.throwIfAborted();
      if (!settled)
        throw await processFailure(child, `${title} did not answer in ${READY_TIMEOUT_MS / 1000} s.`);
      if (attempt === LAUNCH_ATTEMPTS || !passingFailure.test(await child.readLog())) {
        throw await processFailure(child, `${title} could not start from ${dir}.`);
      }
    }
  }

  private async answers(child: SupervisedProcess, ports: Record<PortName, number>): Promise<boolean> {
    if (!(await child.readLog()).includes(this.definition.readyLine)) return false;
    return this.definition.probe(ports).then(
      () => true,
      () => false,
    );
  }

  private async reportCrash(child: SupervisedProcess): Promise<void> {
    const status = await child.ended;
    if (this.running?.child !== child) return;
    const how = typeof status === 'number' ? `exit code ${status}` : status;
    this.onCrash?.(
      new UserError(`${this.definition.title} ended unexpectedly (${how}). See ${child.logPath}`),
    );
  }
}

/** The service's controls, joined with the facts that its clients need. */
export function withControls<Facts extends object>(
  service: ServiceControls,
  facts: Facts,
): Facts & ServiceControls {
  return {
    ...facts,
    get pid() {
      return service.pid;
    },
    stop: () => service.stop(),
    kill: () => service.kill(),
    start: () => service.start(),
  };
}
