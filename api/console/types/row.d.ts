// A row beside its kept page, and what the owner teaches there.

interface PageNode {
  tag?: string; children?: PageNode[]; columns?: number; rows?: number; hidden?: boolean;
  text?: string; run?: number; place?: number; link?: string; picture?: string; machine?: boolean;
}
interface Datum extends PageNode { group: string; name: string }
interface Mark { pointer: string; first: number; last: number; part?: string; echo?: boolean }
interface Marking { marks: Mark[]; data: Datum[]; data_left?: number }
interface Slot {
  pointer: string; name: string; kind: string; required?: boolean; value: unknown;
  source?: Source; alternatives?: unknown[]; count?: number; records?: Slot[][];
}
interface KeptPage extends Marking { body: PageNode; slots: Slot[]; teachable: boolean; examples: string[] }
interface Pointed { text: string; place?: number; link?: string; picture?: string; machine?: boolean; typed?: boolean }
/** marked is the pointer of the value that is marked there. again says that this takes the place of what was pointed at last. */
type OnPoint = (pointed: Pointed, how: { marked?: string; again?: boolean }) => void;

interface Lesson { corrections: Record<number, Record<string, { value: unknown; place?: number }>>; forget: string[] }
interface TriedPage {
  index: number; url: string; unmet?: string[]; found: string[]; change_count: number; lost: number;
  changes: { pointer: string; field: string; old: unknown; new: unknown }[];
}
interface Trial extends Marking { values?: unknown; learnt?: Record<string, { learnt: boolean; rule?: string; problem?: string }>; pages: TriedPage[] }
