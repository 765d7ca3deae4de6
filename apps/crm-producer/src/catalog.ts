import type { EventCatalog } from '#producer/index.js';

export interface Contact {
  contactId: string;
  email: string;
}

export interface Deal {
  dealId: string;
  contactId: string;
  valueCents: number;
}

export interface CrmEvents {
  'contact.created': Contact;
  'deal.created': Deal;
  'deal.won': Deal;
}

const deal = { dealId: 'deal_7', contactId: 'con_12', valueCents: 480_000 };

export const crmCatalog: EventCatalog<CrmEvents> = {
  'contact.created': {
    description: 'A contact was added.',
    example: { contactId: 'con_12', email: 'buyer@example.com' },
  },
  'deal.created': { description: 'A deal was opened with a contact.', example: deal },
  'deal.won': { description: 'A deal was closed as won.', example: deal },
};
