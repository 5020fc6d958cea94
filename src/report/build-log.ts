// A CI runner takes orders from what a step prints: GitHub from a line that starts with `::`, and GitHub, Azure and
// TeamCity from `##[`, `##vso[` and `##teamcity[` anywhere in a line. What we print quotes the cluster.
import { printableJson } from '../text/printable.ts';

const inlineCommand = /##(?=\w{0,16}\[)/g;

/** Text that gives a runner no order. */
export const withoutCommands = (text: string) =>
  text.replace(inlineCommand, '## ').replace(/^([^\S\n]*):(?=:)/gm, '$1: ');

/** JSON that gives a runner no order, and has the same value. */
export const jsonWithoutCommands = (value: unknown) => printableJson(value).replace(inlineCommand, '#\\u0023');
