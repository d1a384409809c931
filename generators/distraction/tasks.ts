import type { Task } from '../../core/suite.js';

const STANDARD_BLOCKS: readonly number[] = [2, 4, 6];
export const STANDARD_MESSAGES: readonly number[] = [12, 24, 36, 48, 60, 72];
export const LADDER_BLOCKS = 4;

/** One task for each pair of a block count and a message count. */
export function gridTasks(blockCounts: readonly number[], loads: readonly number[]): Task[] {
  return blockCounts.flatMap((blocks) =>
    loads.map(
      (load): Task => ({
        name: `distraction_k${blocks}_n${load}`,
        axis: 'distraction',
        standard: STANDARD_BLOCKS.includes(blocks) && STANDARD_MESSAGES.includes(load),
        levels: [{ load, factors: { blocks } }],
      }),
    ),
  );
}

/** The counts of blocks and messages in the name of such a task. */
export function gridPlace(task: string): [blocks: number, messages: number] | undefined {
  return /^distraction_k(\d+)_n(\d+)$/.exec(task)?.slice(1).map(Number) as [number, number] | undefined;
}

export function distractionTasks(blockCounts?: readonly number[]): Task[] {
  const ladderLoads = [0, 16, 32, 64, 128, 256, 512, 1024];
  return [
    ...gridTasks(blockCounts ?? STANDARD_BLOCKS, STANDARD_MESSAGES).map((task) => ({ ...task, byDefault: true })),
    {
      name: 'distraction_control',
      axis: 'distraction',
      standard: false,
      levels: (blockCounts ?? STANDARD_BLOCKS).map((blocks) => ({ load: 0, factors: { blocks } })),
    },
    {
      name: 'distraction_ladder',
      axis: 'distraction',
      standard: false,
      levels: (blockCounts ?? [LADDER_BLOCKS]).flatMap((blocks) =>
        ladderLoads.map((load) => ({ load, factors: { blocks } })),
      ),
    },
  ];
}
