package io.tapscope.appliance.cli;

/** What the program's exit status says. */
public final class ExitStatus {
    public static final int SUCCESS = 0;
    public static final int FAILURE = 1;
    public static final int WRONG_USE = 2;
    public static final int MISSES_PACKETS = 3;

    private ExitStatus() {}
}
