import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import type { Server } from './support/hookrail-process.js';
import { startMailbox } from './support/mailbox.js';
import { sharedStack } from './support/shared-stack.js';
import { until } from './support/until.js';

const PASSWORD = 'hunter2/#@';
const URL_MASKED = 'https://hooks.example.com/in?token=***';

const mailbox = await startMailbox({ password: PASSWORD });
afterAll(() => mailbox.stop());
const stack = await sharedStack({ dispatchers: 0 });
const mailSettings = {
  SMTP_URL: mailbox.url.replace('//', `//alerts:${encodeURIComponent(PASSWORD)}@`),
  HOOKRAIL_MAIL_FROM: '"Acme, Inc." <hooks@acme.test>',
  HOOKRAIL_ALERT_URL: 'https://app.acme.test/{workspaceId}/webhooks/{endpointId}',
};

const startHousekeeper = (settings = {}) => stack.start(['dispatcher', '--roles', 'housekeeping'], settings);
const owners = (...emails: string[]) => emails.map((email) => ({ email, role: 'OWNER' }));
const queued = () => stack.sql('select * from hookrail.alerts order by id');
const untilQueueIsEmpty = () => until('the queue to empty', async () => (await queued()).length === 0);

async function endpointIn(workspace: object = {}) {
  return stack.endpoint({
    workspace: await stack.workspace({ members: owners('owner@acme.test'), ...workspace }),
  });
}

function queue(
  { id }: { id: string },
  { kind = 'failing', error = 'HTTP 503', deliveries = 1, dueIn = '0s' } = {},
) {
  return stack.sql(
    `insert into hookrail.alerts (endpoint_id, kind, url, failing_since, last_error, deliveries, due_at)
     values ($1, $2, $3, '2027-01-02T10:00:00Z', $4, $5, now() + $6::interval)`,
    [id, kind, URL_MASKED, error, deliveries, dueIn],
  );
}

/** The mails so far, once no more can come. */
async function allMails() {
  await untilQueueIsEmpty();
  return mailbox.mails;
}

/** What a process that has to be ready says about mail. */
async function remarkOf({ url }: Server): Promise<string | undefined> {
  const response = await fetch(`${url}/readyz`);
  expect(response.status).toBe(200);
  return ((await response.json()) as any).details.mail.message;
}

afterEach(async () => {
  await stack.sql('delete from hookrail.alerts');
  mailbox.mails.length = mailbox.asked.length = 0;
  mailbox.refusals.clear();
  mailbox.inspect = () => {};
});

describe('with no SMTP_URL', () => {
  it('says that alerts are not being sent, stays ready, and keeps them for three days', async () => {
    const endpoint = await endpointIn();
    await queue(endpoint, { error: 'too old', dueIn: '-73h' });
    await queue(endpoint, { error: 'kept', dueIn: '-71h' });
    const dispatcher = await startHousekeeper();

    for (const server of [stack.api, dispatcher]) {
      expect(server.output()).toMatch(/Alerts are not being sent.*SMTP_URL/);
      expect(await remarkOf(server)).toMatch(/Alerts are not being sent.*SMTP_URL/);
    }
    await until('the old alert to be dropped', async () => (await queued()).length === 1);
    expect(await dispatcher.stop()).toBe(0);

    const mailer = await startHousekeeper(mailSettings);
    expect(await allMails()).toMatchObject([{ text: expect.stringContaining('kept') }]);
    expect(await mailer.stop()).toBe(0);
  });
});

describe('a dispatcher that stops', () => {
  it('gives back a mail that the server never answers, and the next one sends it under the same id', async () => {
    let firstId: string | undefined;
    mailbox.inspect = ({ headers }) => {
      if (firstId) return undefined;
      firstId = headers['message-id'];
      return new Promise(() => {});
    };
    await queue(await endpointIn());
    const first = await startHousekeeper(mailSettings);
    await until('the mail to be under way', () => firstId);
    expect(await first.stop()).toBe(0);

    const second = await startHousekeeper(mailSettings);
    expect(await allMails()).toMatchObject([{ headers: { 'message-id': firstId } }]);
    await second.stop();
  });
});

describe('two dispatchers', () => {
  let dispatchers: Server[];
  const remarks = async () => (await Promise.all(dispatchers.map(remarkOf))).join(' ');

  beforeAll(async () => {
    dispatchers = await Promise.all([startHousekeeper(mailSettings), startHousekeeper(mailSettings)]);
  });

  it("write to a workspace's owners and admins, once each, in its locale", async () => {
    const members = [
      { email: 'owner@acme.test', role: 'OWNER' },
      { email: 'Owner@acme.test', role: 'ADMIN' },
      { email: 'admin@acme.test', role: 'ADMIN' },
      { email: 'member@acme.test', role: 'MEMBER' },
    ];
    await queue(await endpointIn({ name: 'Acme', members }));
    await queue(await endpointIn({ name: 'Ação', locale: 'pt-BR' }), { kind: 'exhausted', deliveries: 7 });

    const [english, portuguese] = (await allMails()).toSorted((a, b) => b.to.length - a.to.length);
    expect(english).toMatchObject({
      from: '"Acme, Inc." <hooks@acme.test>',
      to: ['owner@acme.test', 'admin@acme.test'],
      subject: '[Acme] A webhook endpoint is failing: hooks.example.com',
      headers: { 'auto-submitted': 'auto-generated', 'message-id': expect.stringMatching(/@acme\.test>$/) },
    });
    expect(portuguese!.subject).toContain('[Ação] 7 entregas de webhook esgotaram');
    for (const body of [english!.text, english!.html, portuguese!.text, portuguese!.html])
      for (const fact of [URL_MASKED, '10:00 UTC', 'HTTP 503']) expect(body).toContain(fact);
  });

  it("link to the operator's page for the endpoint", async () => {
    const endpoint = await endpointIn();
    await queue(endpoint, { kind: 'disabled' });

    const link = `https://app.acme.test/${endpoint.workspace}/webhooks/${endpoint.id}\n`;
    expect(await allMails()).toMatchObject([{ text: expect.stringContaining(link) }]);
  });

  it('keep markup and line breaks in names and errors as text', async () => {
    const endpoint = await endpointIn({ name: '<b>A</b> =?UTF-8?Q?=0A?=\r\nBcc: other@acme.test' });
    await queue(endpoint, { error: '<script>alert(1)</script>' });

    const [mail] = await allMails();
    expect(mail!.subject).toContain('[<b>A</b> = ?UTF-8?Q?=0A?= Bcc: other@acme.test]');
    expect(mail!.to).toEqual(['owner@acme.test']);
    expect(mail!.text).toContain('<script>alert(1)</script>');
    expect(mail!.html).not.toMatch(/<b>|<script>/);
  });

  it("send each alert once, an endpoint's in their order, and none before it is due", async () => {
    const endpoints = await Promise.all(Array.from({ length: 12 }, () => endpointIn()));
    await queue(endpoints[0]!, { kind: 'exhausted', dueIn: '1h' });
    for (const kind of ['failing', 'disabled'])
      await Promise.all(endpoints.map((each) => queue(each, { kind })));

    await until('the due alerts to go', async () => (await queued()).length === 1);
    for (const { id } of endpoints) {
      const subjects = mailbox.mails.filter(({ text }) => text.includes(id)).map(({ subject }) => subject);
      expect(subjects).toEqual([expect.stringContaining('failing'), expect.stringContaining('disabled')]);
    }
    expect(await queued()).toMatchObject([{ kind: 'exhausted', claim: 0 }]);
  });

  it('drop alerts that concern a deleted endpoint or workspace, or nobody', async () => {
    const [deleted, orphan] = [await endpointIn(), await endpointIn()];
    await stack.sql('update hookrail.endpoints set deleted_at = now() where id = $1', [deleted.id]);
    await stack.sql('update hookrail.workspaces set deleted_at = now() where id = $1', [orphan.workspace]);
    for (const endpoint of [deleted, orphan, await endpointIn({ members: [] })]) await queue(endpoint);

    expect(await allMails()).toEqual([]);
  });

  it('hold no lock while sending, and report deliveries that were added meanwhile', async () => {
    mailbox.inspect = async () => {
      if (mailbox.mails.length === 0)
        await stack.sql('update hookrail.alerts set deliveries = deliveries + 2');
    };
    await queue(await endpointIn(), { kind: 'exhausted', deliveries: 5 });

    const mails = await allMails();
    expect(mails.map(({ subject }) => /\] (\d+) /.exec(subject)![1])).toEqual(['5', '2']);
    expect(mails[0]!.headers['message-id']).not.toBe(mails[1]!.headers['message-id']);
  });

  it('give up on a recipient refused for good, and retry a deferred one alone', async () => {
    mailbox.refusals.set('gone@acme.test', 550).set('Busy@acme.test', 451);
    await queue(await endpointIn({ members: owners('gone@acme.test', 'Busy@ACME.test', 'fine@acme.test') }));
    await mailbox.waitForCount(1);
    mailbox.refusals.delete('Busy@acme.test');

    const mails = await allMails();
    expect(mails.map(({ to }) => to)).toEqual([['fine@acme.test'], ['Busy@acme.test']]);
    expect(mails[1]!.headers['message-id']).toBe(mails[0]!.headers['message-id']);
    expect(mailbox.asked.filter((address) => address === 'gone@acme.test')).toHaveLength(1);
  });

  it('let no bad alert or address hold up the rest', async () => {
    mailbox.inspect = ({ text }) => Number(/refuse with (\d+)/.exec(text)?.[1]);
    mailbox.refusals.set('gone@acme.test', 550);
    // The API refuses such an address, so it goes in by SQL.
    async function endpointWithOddOwner(...others: string[]) {
      const odd = await endpointIn();
      const members = JSON.stringify(owners('.odd..one@acme.test', ...others));
      await stack.sql('update hookrail.workspaces set members = $2 where id = $1', [odd.workspace, members]);
      return odd;
    }
    const endpoint = await endpointWithOddOwner('owner@acme.test');
    await queue(await endpointIn({ members: owners('gone@acme.test') }));
    await queue(await endpointWithOddOwner());
    await queue(endpoint, { error: 'refuse with 451' });
    await queue(endpoint, { kind: 'exhausted', error: 'refuse with 554' });
    await queue(endpoint, { kind: 'disabled' });

    await until('all but one to go', async () => (await queued()).length === 1);
    expect(await queued()).toMatchObject([{ last_error: 'refuse with 451' }]);
    expect(mailbox.mails).toMatchObject([
      { subject: expect.stringContaining('disabled'), to: ['owner@acme.test'] },
    ]);
  });

  it('take over from one that went away while sending', async () => {
    await queue(await endpointIn(), { dueIn: '1h' });
    await stack.sql(`update hookrail.alerts set due_at = now(), claim = 1, held_until = now() + '500ms'`);

    expect(await allMails()).toHaveLength(1);
  });

  it('wait out an outage and a wrong password, staying ready and logging little', async () => {
    const endpoint = await endpointIn();
    await mailbox.stop();
    await queue(endpoint);
    await queue(endpoint, { kind: 'disabled' });
    await until('several tries', async () => (await queued())[0].claim >= 3);
    expect(await remarks()).toContain('Alerts are not being sent');

    mailbox.password = 'another';
    await mailbox.start();
    await until('the login to be refused', async () => (await remarks()).includes('EAUTH'));
    mailbox.password = PASSWORD;

    await mailbox.waitForCount(2, 8000);
    expect((await allMails()).map(({ subject }) => /failing|disabled/.exec(subject)![0])).toEqual([
      'failing',
      'disabled',
    ]);
    expect(stack.output()).toContain('The SMTP server works again');
    for (const { output } of dispatchers)
      expect(output().split('Cannot use the SMTP').length).toBeLessThanOrEqual(2);
    expect(stack.output()).not.toContain('hunter2');
  });
});
