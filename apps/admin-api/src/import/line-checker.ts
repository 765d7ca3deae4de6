import { createHmac, randomBytes } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import type { DataSource, EntityManager } from 'typeorm';
import { EventTypeEntity } from '#database/entities/event-type.entity.js';
import { PolicyEntity } from '#database/entities/policy.entity.js';
import { SignatureProfileEntity } from '#database/entities/signature-profile.entity.js';
import type { StagedLine } from '#database/statements/import-staging.js';
import type { Credentials } from '#domain/credentials.js';
import { importedEndpointId } from '#domain/ids.js';
import { Keyring } from '#domain/keyring.js';
import type { Settings } from '#runtime/settings.js';
import { UserError } from '#runtime/user-error.js';
import { EndpointRules } from '../endpoints/endpoint-rules.js';
import { PoliciesService } from '../policies/policies.service.js';
import { SignatureProfilesService } from '../signature-profiles/signature-profiles.service.js';
import { parseLine } from './import-line.js';

/** Asks the database once for each name, however many lines have it. */
function remembered<Result>(look: (name: string) => Promise<Result>) {
  const answers = new LRUCache<string, Promise<Result>>({ max: 1000, memoMethod: (name) => look(name) });
  return (name = '') => answers.memo(name);
}

/** Holds the lines of an import to the API's own rules. */
export class LineChecker {
  private readonly rules: EndpointRules;
  private readonly keyring: Keyring;
  private readonly profiles: SignatureProfilesService;
  private readonly headersSeen: { name: string; header: string }[] = [];
  private readonly digestKey = randomBytes(32);

  constructor(dataSource: DataSource, settings: Omit<Settings, 'HOOKRAIL_OPERATOR_KEY' | 'KAFKA_BROKERS'>) {
    this.keyring = new Keyring(settings.HOOKRAIL_ENCRYPTION_KEY);
    const catalog = dataSource.getRepository(EventTypeEntity);
    const policies = new PoliciesService(dataSource.getRepository(PolicyEntity));
    this.profiles = new SignatureProfilesService(
      dataSource.getRepository(SignatureProfileEntity),
      settings,
      this.keyring,
    );
    this.rules = new EndpointRules(
      settings,
      {
        names: remembered(async () =>
          (await catalog.find({ select: { name: true } })).map(({ name }) => name),
        ),
      },
      { checkReference: remembered((name) => policies.checkReference(name)) },
      {
        headerOf: remembered(async (name) => {
          const header = await this.profiles.headerOf(name);
          this.headersSeen.push({ name, header });
          return header;
        }),
      },
    );
  }

  /** Throws the `Problem` that the API would answer. What it returns holds secrets only sealed. */
  async check(line: number, fields: unknown): Promise<StagedLine> {
    const operator = { isOperator: true };
    const { workspaceId, workspace, endpoint } = parseLine(fields);
    if (workspace.policy) await this.rules.checkPolicy(operator, workspace.policy);
    if (!endpoint) return { line, workspaceId, workspace };

    const { columns, secrets } = await this.rules.checkNew(operator, endpoint);
    const id = importedEndpointId(workspaceId, columns.url);
    const credentials: Credentials = { secret: endpoint.secret, ...secrets };
    return {
      line,
      workspaceId,
      workspace,
      id,
      ...columns,
      credentials: this.keyring.seal(credentials, id).toString('base64'),
      digest: createHmac('sha256', this.digestKey)
        .update(JSON.stringify([columns, credentials]))
        .digest('base64'),
    };
  }

  /** Keeps the profiles' headers as the lines were checked against them, until the transaction ends. */
  async holdProfiles(transaction: EntityManager): Promise<void> {
    for (const { name, header } of this.headersSeen) {
      if ((await this.profiles.headerOf(name, transaction)) === header) continue;
      throw new UserError(`The signature profile ${name} was changed meanwhile. Nothing was imported.`);
    }
  }

  close(): void {
    this.rules.onApplicationShutdown();
  }
}
