package io.tapscope.appliance.cli;

/** What the program's exit status says. */
final class ExitStatus {
    static final int SUCCESS = 0;
    static final int FAILURE = 1;
    static final int WRONG_USE = 2;
    static final int MISSES_PACKETS = 3;

    private ExitStatus() {}
}
