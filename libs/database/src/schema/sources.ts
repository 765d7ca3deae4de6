import { NAME, TIME } from './columns.js';

/** Existing topics that are read as events. Their positions are in `topic_offsets`. */
export const sourceTables = `
create table hookrail.sources (
  name ${NAME} primary key,
  -- Names one reading of a topic. Another topic or another start gets a new one.
  id ${NAME} not null unique,
  topic ${NAME} not null,
  mapping json not null,
  starts_at ${TIME},
  -- Whether that time was still to come when it was set, so that no offset stands for it.
  starts_later boolean not null,
  created_at ${TIME} not null default now(),
  updated_at ${TIME} not null default now()
);

create function hookrail.source_changed() returns trigger language plpgsql as $$
begin
  if tg_op <> 'INSERT' and old.id is distinct from new.id then
    delete from hookrail.routing_versions where scope = 'source ' || old.id;
    delete from hookrail.topic_offsets where source_id = old.id;
  end if;
  if tg_op <> 'DELETE' then
    perform hookrail.raise_routing_version('source ' || new.id);
  end if;
  return null;
end $$;
create trigger changed after insert or update or delete on hookrail.sources
  for each row execute function hookrail.source_changed();
`;
