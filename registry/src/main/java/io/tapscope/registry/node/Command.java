package io.tapscope.registry.node;

/** A marker that travels with the tuples, so that it neither overtakes one nor is overtaken. */
public sealed interface Command {
    End END = new End();
    StepBack STEP_BACK = new StepBack();

    /**
     * No packet older than this is still to come. A source that cannot know, such as a pipe, may deliver one anyway,
     * and may set the clock back.
     */
    record Heartbeat(long clockNanos) implements Command {}

    /** These parameters have new values from here on. */
    record Change(Parameters changed) implements Command {}

    /** The host's clock was set back, so the open windows end here. A heartbeat with the new time follows. */
    record StepBack() implements Command {}

    /** For a low-level node: from here on, each packet stands for two to the power of {@code halvings}. */
    record Sampling(int halvings) implements Command {}

    /** For a low-level node: it is to send up all that it holds. */
    record Flush() implements Command {}

    /** Nothing follows. */
    record End() implements Command {}
}
