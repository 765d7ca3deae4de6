import { once } from 'node:events';
import type { LineResult } from '#database/statements/import-staging.js';
import { counted } from '../counted.js';
import { Spool } from '../input/spool.js';

const remarks = {
  new: 'is new',
  exists: 'exists, and is left as it is',
  deleted: 'was deleted since an earlier import, and stays so',
  repeated: 'is on an earlier line too',
};

/** What became of each line. It is held back until that is true. */
export class Report {
  private readonly texts = new Spool<string>((text) => text.length);
  private workspaces = 0;
  private endpoints = 0;
  private skipped = 0;

  async add({ line, workspaceId, createsWorkspace, endpointId, result }: LineResult): Promise<void> {
    if (createsWorkspace) this.workspaces++;
    if (result === 'new') this.endpoints++;
    else if (result) this.skipped++;
    const workspace = `workspace ${workspaceId}${createsWorkspace ? ' is new' : ''}`;
    await this.texts.add(
      `line ${line}: ${workspace}${result ? `, endpoint ${endpointId} ${remarks[result]}` : ''}\n`,
    );
  }

  async print(isDryRun: boolean): Promise<void> {
    for await (const texts of this.texts.batches()) {
      if (!process.stdout.write(texts.join(''))) await once(process.stdout, 'drain');
    }
    const created = `${counted(this.workspaces, 'workspace')} and ${counted(this.endpoints, 'endpoint')}`;
    const skipped = counted(this.skipped, 'endpoint');
    console.log(
      isDryRun
        ? `Would create ${created}, and skip ${skipped}. Nothing was changed.`
        : `Created ${created}, and skipped ${skipped}.`,
    );
  }

  close(): Promise<void> {
    return this.texts.close();
  }
}
