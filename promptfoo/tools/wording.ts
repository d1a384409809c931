import type { ToolCall } from './tool.js';

export const formatArgument = (name: string, value: unknown): string =>
  name === '' ? String(value) : `${name}: ${JSON.stringify(value) ?? 'missing'}`;

/** As in `get_order(order_id: "A17")`. */
export const formatCall = ({ name, args }: Pick<ToolCall, 'name' | 'args'>): string =>
  `${name}(${Object.entries(args)
    .map(([key, value]) => formatArgument(key, value))
    .join(', ')})`;
