package io.tapscope.capture.live;

import io.tapscope.capture.linux.Devices;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.List;

/** An interface that can be captured. One that is enabled can still lack a carrier. */
public record NetworkPort(String name, boolean isEnabled, boolean hasCarrier, List<InetAddress> addresses) {
    /** Whether capture uses Linux's own rings. The property lets the other way be tested there too. */
    public static boolean usesRings() {
        return System.getProperty("os.name").equals("Linux") && !Boolean.getBoolean("tapscope.libpcap");
    }

    public static List<NetworkPort> all() throws IOException {
        if (!usesRings()) {
            return PcapLink.list();
        }
        List<NetworkPort> ports = new ArrayList<>();
        try (Devices devices = new Devices()) {
            for (String name : Devices.names()) {
                Devices.Device device = devices.find(name);
                NetworkInterface known = NetworkInterface.getByName(name);
                if (device != null) {
                    ports.add(new NetworkPort(
                            name,
                            device.isEnabled(),
                            device.hasCarrier(),
                            known == null ? List.of() : known.inetAddresses().toList()));
                }
            }
        }
        return ports;
    }
}
