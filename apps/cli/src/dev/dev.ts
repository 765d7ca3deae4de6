import { rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { claimFolder } from '#local-stack/claim.js';
import { writeWhole } from '#local-stack/files.js';
import { startLocalStack } from '#local-stack/local-stack.js';
import { choosePorts, LOOPBACK } from '#local-stack/ports.js';
import { readSettings } from '#runtime/settings.js';
import { stopSignal, untilAborted } from '../stop-signal.js';
import { checkApiPort } from './api-port.js';
import { startChild } from './child-service.js';
import { checkVariables, devVariables, type Variables } from './dev-variables.js';
import { envFileText } from './env-file.js';
import { mailPrintout } from './mail-printout.js';
import { loadState, saveState, type SavedState } from './saved-state.js';

export interface DevOptions {
  dir: string;
  demo: boolean;
  servicesOnly?: boolean;
}

/** Runs all of Hookrail on this machine, until it is told to stop or a part of it fails. */
export async function dev(options: DevOptions): Promise<void> {
  const stopping = stopSignal();
  const crash = new AbortController();
  const signal = AbortSignal.any([stopping, crash.signal]);
  const run = new DevRun(options, signal, (error) => crash.abort(error));
  // With outside services and --services-only, nothing else keeps the process waiting for its signal.
  const keepAlive = setInterval(() => {}, 3_600_000);
  try {
    await run.start();
    await untilAborted(signal);
    signal.throwIfAborted();
  } catch (error) {
    if (!stopping.aborted) throw error;
    console.log('Stopping');
  } finally {
    await run.stop();
    clearInterval(keepAlive);
  }
}

class DevRun {
  private readonly dir: string;
  private readonly envPath: string;
  /** Undone last first, so that nothing loses what it depends on. */
  private readonly undoSteps: (() => Promise<unknown>)[] = [];

  constructor(
    private readonly options: DevOptions,
    private readonly signal: AbortSignal,
    private readonly onCrash: (error: Error) => void,
  ) {
    this.dir = resolve(options.dir);
    this.envPath = join(this.dir, 'env');
  }

  async start(): Promise<void> {
    const claim = await claimFolder(this.dir);
    this.undoSteps.push(() => claim.release());
    await this.removeEnvFile();

    const state = await loadState(this.dir);
    const given = devVariables(process.env, state);
    const { PORT } = checkVariables(given, process.env.PORT);
    const apiPort = this.options.servicesOnly ? undefined : await checkApiPort(PORT);
    if ((process.env.HOST || LOOPBACK) !== LOOPBACK)
      console.log(`Ignoring HOST: dev listens on ${LOOPBACK} only`);

    // The code for the later steps loads while the services start.
    const migration = import('../migrate.js');
    const variables = await this.startServices(given, state);
    await (await migration).migrate(readSettings(variables));
    this.signal.throwIfAborted();
    await writeWhole(this.envPath, envFileText(variables), 0o600);
    this.undoSteps.push(() => this.removeEnvFile());

    if (apiPort === undefined) {
      console.log(`The services are ready. Settings are in ${this.envPath}. Ctrl-C stops them.`);
      return;
    }
    // Made-up events do not belong in services that may be real.
    const usesOwnServices = !given.KAFKA_BROKERS && !given.DATABASE_URL && !given.SMTP_URL;
    const demo = this.options.demo && usesOwnServices ? import('../demo/demo.js') : undefined;
    const apiUrl = await this.startHookrail(variables, apiPort);
    if (demo) {
      const { startDemo } = await demo;
      const settings = readSettings(variables);
      const running = await startDemo({ apiUrl, port: state.demoPort, secret: state.demoSecret, settings });
      this.undoSteps.push(() => running.stop());
    } else if (this.options.demo) {
      console.log('The demo stays off with a Kafka, a database or a mail server of your own.');
    }
  }

  async stop(): Promise<void> {
    for (const undo of this.undoSteps.splice(0).reverse()) {
      await undo().catch((error: Error) => console.error(`While stopping: ${error.message}`));
    }
  }

  /** Scripts wait for this file, so it exists only while the services are usable. */
  private removeEnvFile(): Promise<void> {
    return rm(this.envPath, { force: true });
  }

  private async startServices(given: Variables, state: SavedState): Promise<Variables> {
    console.log(given.KAFKA_BROKERS ? 'Using the Kafka in KAFKA_BROKERS' : 'Starting Kafka');
    console.log(given.DATABASE_URL ? 'Using the PostgreSQL in DATABASE_URL' : 'Starting PostgreSQL');
    console.log(given.SMTP_URL ? 'Using the mail server in SMTP_URL' : 'Starting a mail catcher');
    const stack = await startLocalStack({
      dir: join(this.dir, 'services'),
      kafka: !given.KAFKA_BROKERS,
      postgres: !given.DATABASE_URL,
      signal: this.signal,
      onProgress: console.log,
      onCrash: this.onCrash,
    });
    this.undoSteps.push(() => stack.stop());

    const own = {
      ...(stack.kafka && { KAFKA_BROKERS: stack.kafka.brokers }),
      ...(stack.postgres && { DATABASE_URL: stack.postgres.url }),
      ...(!given.SMTP_URL && { SMTP_URL: await this.catchMail() }),
    };
    await saveState(this.dir, { ...state, ownAddresses: Object.values(own) });
    return { ...own, ...given };
  }

  private async catchMail(): Promise<string> {
    const { startMailCatcher } = await import('#local-stack/mail-catcher.js');
    const { smtp: port } = await choosePorts(this.dir, ['smtp']);
    const catcher = await startMailCatcher({ port, onMail: (mail) => console.log(mailPrintout(mail)) });
    this.undoSteps.push(() => catcher.stop());
    return catcher.url;
  }

  private async startHookrail(variables: Variables, apiPort: number): Promise<string> {
    const { dir, signal, onCrash } = this;
    const ports = await choosePorts(dir, ['dispatcher']);
    const dispatcher = await startChild('dispatcher', ports.dispatcher, { dir, variables, signal, onCrash });
    this.undoSteps.push(() => dispatcher.stop());
    const api = await startChild('api', apiPort, { dir, variables, signal, onCrash });
    this.undoSteps.push(() => api.stop());
    await Promise.all([api.untilReady(), dispatcher.untilReady()]);

    console.log(`
Hookrail is running. Ctrl-C stops it.
  API           ${api.url}/api/v1
  Operator UI   ${api.url}/portal/operator (sign in with the operator key)
  Operator key  HOOKRAIL_OPERATOR_KEY in the settings
  Settings      ${this.envPath}
  Dispatcher    ${dispatcher.url}
  Logs          ${api.logPath}, ${dispatcher.logPath}
`);
    return api.url;
  }
}
