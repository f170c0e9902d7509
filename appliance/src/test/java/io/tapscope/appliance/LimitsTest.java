package io.tapscope.appliance;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The figures of docs/limits.md hold in a small heap. One child process tries them all, since each start is slow. */
@Timeout(240)
class LimitsTest {
    @Test
    void eachLimitIsReachedAndOneMoreIsRefusedByName(@TempDir Path directory) throws Exception {
        Path log = directory.resolve("log");
        Process child = Invocation.java(
                        "-Xms256m", "-Xmx256m", "-XX:TieredStopAtLevel=1", LimitsTest.class.getName(), directory)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            int status = child.waitFor();
            assertThat(status).as(Files.readString(log)).isZero();
        } finally {
            child.destroyForcibly();
        }
    }

    public static void main(String[] arguments) throws Exception {
        Path directory = Path.of(arguments[0]);
        LimitsPage page = new LimitsPage();
        new QueryLimitProbes(page, directory).tryAll();
        new InputLimitProbes(page, directory).tryAll();
        new ServerLimitProbes(page, directory).tryAll();
        page.assertAll();
    }
}
