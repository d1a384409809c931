import * as z from 'zod';

const MOST_QUERIES = 20;

export const trackingOptions = z
  .object({
    queries: z.int().min(1).max(MOST_QUERIES).describe(`the points to ask about, from 1 to ${MOST_QUERIES}`),
    form: z.enum(['text', 'chat']).describe('one prompt, or a chat of many turns'),
  })
  .partial();

export type OwnOptions = z.output<typeof trackingOptions>;

export interface TrackingSettings {
  queries: number;
  form: 'text' | 'chat';
}

export const trackingSettings = ({ queries = 1, form = 'text' }: OwnOptions): TrackingSettings => ({ queries, form });
