package io.tapscope.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.tapscope.appliance.kafka.KafkaPlace;
import io.tapscope.cluster.demo.Broker;
import java.util.List;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.junit.jupiter.api.Test;

class BrokerTest {
    @Test
    void keepsItsTopicsWhenItIsKilled() throws Exception {
        Broker broker = SharedBroker.get();
        try (Admin admin = Admin.create(KafkaPlace.parse(broker.address()).clientProperties())) {
            admin.createTopics(List.of(new NewTopic("kept", 1, (short) 1)))
                    .all()
                    .get();
            broker.close();
            broker.start().awaitReady();
            assertThat(admin.listTopics().names().get()).contains("kept");
        }
    }
}
