// Preact and htm. Whatever a template interpolates becomes text, and never markup.
import { useEffect, useState } from './lib/htm/standalone.module.js';

export * from './lib/htm/standalone.module.js';

/** What `read` gives, anew after each event of this type. */
export function useWatched(target, type, read) {
  const [value, setValue] = useState(read);
  useEffect(() => {
    const update = () => setValue(read());
    target.addEventListener(type, update);
    update();
    return () => target.removeEventListener(type, update);
  }, []);
  return value;
}

/** A browser allows six connections to a server, so a hidden tab gives up its own. */
export const useVisible = () => useWatched(document, 'visibilitychange', () => !document.hidden);
