// What pages are drawn with. Only the type checker reads this folder.

type Child = Node | string | number | false | null | undefined | Child[];
type Props = Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>;

/** Where a page draws, until its signal aborts. */
interface View { root: HTMLElement; signal: AbortSignal }
