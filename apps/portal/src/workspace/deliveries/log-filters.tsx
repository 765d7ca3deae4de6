import { Button, NativeSelect } from '@mantine/core';
import { IconAdjustmentsHorizontal } from '@tabler/icons-react';
import { useState } from 'react';
import { useFilters } from '../../components/filters';
import { optionsOf } from '../../components/options';
import { SearchField } from '../../components/search-field';
import { TimeInput } from '../../components/time-input';
import { useCatalog, useEndpoints } from '../queries';
import { useWorkspaceText } from '../text';
import { useDeliveryText } from './text';

export const useLogFilters = () =>
  useFilters('eventId', 'status', 'type', 'endpointId', 'orderingKey', 'since', 'until');

export function LogFilters({ withEndpoint }: { withEndpoint: boolean }) {
  const t = { ...useWorkspaceText(), ...useDeliveryText() };
  const { values, set } = useLogFilters();
  const [showsMore, setShowsMore] = useState(Boolean(values.since ?? values.until ?? values.orderingKey));
  const types = useCatalog().data ?? [];

  return (
    <>
      <div className="toolbar" role="search">
        <SearchField label={t.search} value={values.eventId} onChange={(eventId) => set({ eventId })} />
        <Choice name="status" label={t.status} any={t.anyStatus} options={optionsOf(t.statuses)} />
        <Choice
          name="type"
          label={t.eventType}
          any={t.anyType}
          options={types.map(({ name }) => ({ value: name, label: name }))}
        />
        {withEndpoint && <EndpointChoice />}
        <Button
          variant="default"
          leftSection={<IconAdjustmentsHorizontal size={16} />}
          aria-expanded={showsMore}
          onClick={() => setShowsMore(!showsMore)}
        >
          {t.moreFilters}
        </Button>
      </div>
      {showsMore && (
        <div className="toolbar">
          <SearchField
            label={t.orderingKey}
            value={values.orderingKey}
            onChange={(orderingKey) => set({ orderingKey })}
          />
          <TimeInput label={t.since} value={values.since} onChange={(since) => set({ since })} />
          <TimeInput label={t.until} value={values.until} onChange={(until) => set({ until })} />
        </div>
      )}
    </>
  );
}

function EndpointChoice() {
  const options = useEndpoints().data?.map(({ id, url }) => ({ value: id, label: url })) ?? [];
  return (
    <Choice
      name="endpointId"
      label={useWorkspaceText().endpoint}
      any={useDeliveryText().anyEndpoint}
      options={options}
    />
  );
}

interface ChoiceProps {
  name: 'status' | 'type' | 'endpointId';
  label: string;
  any: string;
  options: { value: string; label: string }[];
}

function Choice({ name, label, any, options }: ChoiceProps) {
  const { values, set } = useLogFilters();
  const value = values[name] ?? '';
  const data = [{ value: '', label: any }, ...options];
  // A bookmark may name what has since been deleted.
  if (!data.some((option) => option.value === value)) data.push({ value, label: value });
  return (
    <NativeSelect
      aria-label={label}
      data={data}
      value={value}
      onChange={({ currentTarget }) => set({ [name]: currentTarget.value })}
    />
  );
}
