package io.tapscope.appliance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Runs commands in a directory, as a reader of the documentation would type them. */
record Bash(Path directory) {
    String run(String command) throws IOException {
        Path errors = directory.resolve("errors");
        Process bash = new ProcessBuilder("bash", "-c", command)
                .directory(directory.toFile())
                .redirectError(errors.toFile())
                .start();
        String output = new String(bash.getInputStream().readAllBytes(), UTF_8);
        assertThat(bash.onExit().join().exitValue())
                .as("%s: %s", command, Files.readString(errors))
                .isZero();
        return output;
    }

    /** The words that a program would get, with the whole path of any that names a file here. */
    List<String> words(String arguments) throws IOException {
        return List.of(run("for word in " + arguments
                        + "; do [[ -f ./$word ]] && word=$PWD/$word; printf '%s\\0' \"$word\"; done")
                .split("\0"));
    }
}
