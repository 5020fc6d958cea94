/** A cause in words. */
export interface Words {
  /** The `reason` of the JSON result. */
  reason: string;
  /** For a narrow view, with the fact first: `Image not found: web:1.2`. */
  title: string;
  message: string;
  hint?: string;
}
