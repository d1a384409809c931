import type { Axis, Task } from '../../core/suite.js';
import { sizedTasks } from '../sized-tasks.js';

export const TRACKING_AXES = {
  lookalikes: {
    unit: 'other points',
    oneUnit: 'other point',
    shortUnit: 'others',
    least: 0,
    most: 50_000,
    search: { start: 2, top: 50_000 },
    about: 'On lookalikes, a model finds one name among near ones.',
  },
  links: {
    unit: 'points in the chain',
    oneUnit: 'point in the chain',
    shortUnit: 'chain',
    least: 1,
    most: 2048,
    search: { start: 1, top: 2048 },
    about: 'On links, it follows a chain of points to a place.',
  },
  moves: {
    unit: 'moves each',
    oneUnit: 'move each',
    shortUnit: 'moves',
    least: 0,
    most: 10_000,
    search: { start: 1, top: 10_000 },
    about: "On moves, it keeps a point's latest place.",
  },
  swaps: {
    unit: 'swaps',
    oneUnit: 'swap',
    least: 0,
    most: 10_000,
    search: { start: 2, top: 10_000 },
    about: 'On swaps, it follows a place from point to point.',
  },
  length: {
    unit: 'filler tokens',
    shortUnit: 'tokens',
    least: 0,
    most: 1e6,
    search: { start: 250, top: 1e6 },
    about: 'On length, it finds one line in neutral text.',
  },
} satisfies Record<string, Axis>;

export type TrackingAxis = keyof typeof TRACKING_AXES;

const LEVELS: Record<TrackingAxis, Record<string, readonly number[]>> = {
  lookalikes: { short: [0, 2], medium: [8, 32], long: [128, 512], ladder: [0, 2, 8, 32, 128, 512, 2048, 8192] },
  links: { short: [1, 2], medium: [4, 8], long: [16, 32], ladder: [1, 2, 4, 8, 16, 32, 64, 128, 256, 512] },
  moves: { short: [0, 1], medium: [4, 16], long: [64, 256], ladder: [0, 1, 4, 16, 64, 256, 1024, 2048] },
  swaps: { ladder: [0, 2, 8, 32, 128, 512, 2048] },
  length: { ladder: [0, 1000, 2000, 4000, 8000, 16_000, 32_000, 64_000, 120_000] },
};

export const TRACKING_TASKS: readonly Task[] = sizedTasks(LEVELS);
