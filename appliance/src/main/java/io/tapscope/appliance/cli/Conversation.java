package io.tapscope.appliance.cli;

import io.tapscope.appliance.control.ControlSocket;
import io.tapscope.appliance.control.Reply;
import io.tapscope.appliance.control.Request;
import io.tapscope.appliance.report.Failures;
import java.io.IOException;
import java.nio.file.Path;

/** One request to a server: prints the answer, and knows the exit status that goes with it. */
final class Conversation implements Reply {
    private final Console console;
    private int status = ExitStatus.SUCCESS;
    private long nextPosition = -1;
    private volatile boolean interrupted;

    Conversation(Console console) {
        this.console = console;
    }

    int hold(Path state, Request request) throws IOException {
        Thread caller = Thread.currentThread();
        // The interrupt closes the socket, and does not disturb a write of rows that is under way.
        Runnable hangUp = () -> {
            interrupted = true;
            caller.interrupt();
        };
        try (var _ = request.isWatch() ? new Signals(hangUp) : null;
                WatchedTable table = request instanceof Request.Top ? new WatchedTable(this, hangUp) : null) {
            ControlSocket.call(state, request, table == null ? this : table);
        } catch (Outputs.ReaderLeftException enough) {
            return status;
        } catch (IllegalArgumentException tooLarge) {
            throw new UsageException(String.valueOf(tooLarge.getMessage()));
        } catch (IOException failure) {
            if (nextPosition < 0 && !interrupted) {
                throw failure;
            }
            String cause = Thread.interrupted() ? "stopped" : Failures.describe(failure);
            console.err()
                    .println("tapscope: " + cause + (nextPosition < 0 ? "" : "; go on with --from " + nextPosition));
            return interrupted ? status : ExitStatus.FAILURE;
        }
        return status;
    }

    @Override
    public void text(String text) throws IOException {
        console.print(text);
    }

    @Override
    public void rows(byte[] lines, long position) throws IOException {
        try {
            console.out().write(lines);
        } catch (IOException failure) {
            if (console.outKind() == Console.Kind.PIPE) {
                throw new Outputs.ReaderLeftException();
            }
            throw new IOException("cannot write the rows: " + failure.getMessage(), failure);
        }
        nextPosition = position;
    }

    @Override
    public void gap(String message) {
        console.err().println("tapscope: warning: a gap: " + message);
        status = ExitStatus.MISSES_PACKETS;
    }

    @Override
    public void error(String message, boolean wrongUse) {
        console.err().println("tapscope: " + message);
        status = wrongUse ? ExitStatus.WRONG_USE : ExitStatus.FAILURE;
    }
}
