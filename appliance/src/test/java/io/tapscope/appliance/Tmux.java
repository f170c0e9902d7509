package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A terminal of the test's own, with a shell in which {@code tapscope} is the program. */
final class Tmux implements AutoCloseable {
    private static final long PATIENCE_NANOS = 30_000_000_000L;

    private final Path directory;

    Tmux(Path directory, int columns, int rows) throws IOException {
        Prerequisites.tool("tmux");
        this.directory = directory;
        Path program = Files.writeString(
                directory.resolve("tapscope"),
                Invocation.java("-XX:TieredStopAtLevel=1", Main.class.getName()).command().stream()
                        .map(word -> "'" + word + "'")
                        .collect(joining(" ", "#!/bin/sh\nexec ", " \"$@\"\n")));
        assertThat(program.toFile().setExecutable(true)).isTrue();
        String shell = "env --default-signal TZ=UTC LC_ALL=C.UTF-8 PS1='$ ' HISTFILE= XDG_STATE_HOME=\"$PWD\""
                + " PATH=\"$PWD:$PATH\" bash --norc";
        call("new-session", "-d", "-x", columns, "-y", rows, "-c", directory, shell);
    }

    void enter(String line) throws IOException {
        call("send-keys", "-l", line + "\r");
    }

    void press(String key) throws IOException {
        call("send-keys", key);
    }

    /** The screen, once it shows this text. */
    List<String> await(String text) throws Exception {
        long start = System.nanoTime();
        String screen = call("capture-pane", "-p");
        for (; !screen.contains(text); screen = call("capture-pane", "-p")) {
            assertThat(System.nanoTime() - start)
                    .as("no '%s' in:%n%s", text, screen)
                    .isLessThan(PATIENCE_NANOS);
            Thread.sleep(50);
        }
        return screen.stripTrailing().lines().toList();
    }

    /** Whether it is on its first screen, with a cursor. */
    boolean isRestored() throws IOException {
        return call("display-message", "-p", "#{alternate_on} #{cursor_flag}").equals("0 1\n");
    }

    String call(Object... words) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                "tmux", "-u", "-f", "/dev/null", "-S", directory.resolve("tmux").toString()));
        List.of(words).forEach(word -> command.add(word.toString()));
        Process tmux = new ProcessBuilder(command).redirectErrorStream(true).start();
        String answer = new String(tmux.getInputStream().readAllBytes(), UTF_8);
        assertThat(tmux.onExit().join().exitValue()).as(answer).isZero();
        return answer;
    }

    @Override
    public void close() throws IOException {
        call("kill-server");
    }
}
