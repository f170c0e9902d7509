package io.tapscope.registry.routing;

/** Waiting for threads that use memory outside the heap. */
public final class Threads {
    private Threads() {}

    /** Waits even if interrupted, since freeing the thread's memory any sooner would crash the process. */
    public static void awaitEnd(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException deferred) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
