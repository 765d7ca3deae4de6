import { useMutation } from '@tanstack/react-query';
import { api } from '../../api/client';

export const useSetStatus = (id: string) =>
  useMutation({
    mutationFn: (status: 'ACTIVE' | 'PAUSED') =>
      api('PATCH /endpoints/{id}', { path: { id }, body: { status } }),
  });
