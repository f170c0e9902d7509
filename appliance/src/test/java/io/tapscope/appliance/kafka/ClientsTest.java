package io.tapscope.appliance.kafka;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClientsTest {
    @TempDir
    Path directory;

    @Test
    void theFirstPropertyCountsAlsoBehindAByteOrderMark() throws IOException {
        assertThat(properties("\uFEFFsecurity.protocol=SSL\r\nclient.id=caf\u00e9\r\n", UTF_8))
                .containsEntry("security.protocol", "SSL")
                .containsEntry("client.id", "caf\u00e9");
    }

    @Test
    void anotherEncodingIsNamedAsTheCause() {
        assertThatThrownBy(() -> properties("security.protocol=SSL\r\n", UTF_16))
                .hasMessageContaining("save it as UTF-8");
    }

    private Map<String, Object> properties(String text, Charset charset) throws IOException {
        Path file = Files.writeString(directory.resolve("client.properties"), text, charset);
        return Clients.open(new KafkaPlace("localhost:9092", "", file), Map.of(), properties -> properties);
    }
}
