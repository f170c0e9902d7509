package io.tapscope.offload.device;

import io.tapscope.capture.field.InterfaceSets;
import io.tapscope.capture.linux.Devices;
import io.tapscope.capture.linux.Libc;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The interfaces on which an XDP program consumes packets. One that the host itself might use never has it. */
final class TapPorts {
    private final List<String> names;
    private final Devices devices;
    private final Map<String, Attached> attached = new HashMap<>();

    private record Attached(int index, int link, int program) {}

    /** Throws an {@link IllegalArgumentException} if one is unfit. */
    TapPorts(List<String> names, Devices devices) throws IOException {
        this.names = names;
        this.devices = devices;
        for (String name : names) {
            String fault = faultOf(name);
            if (fault != null) {
                throw new IllegalArgumentException(fault);
            }
        }
    }

    /** Has this program, or none if it is negative, on each interface that exists and is fit. */
    void run(int program) throws IOException {
        List<String> faults = new ArrayList<>();
        for (String name : names) {
            Devices.Device device = program < 0 ? null : devices.find(name);
            String fault = device == null ? null : faultOf(name);
            Attached old = attached.remove(name);
            if (old != null && (device == null || fault != null || device.index() != old.index)) {
                Libc.CALLS.close(old.link);
                old = null;
            }
            if (fault != null) {
                faults.add(fault);
            } else if (device != null && old == null) {
                attached.put(name, new Attached(device.index(), Bpf.attachXdp(program, device.index(), name), program));
            } else if (old != null) {
                attached.put(name, new Attached(old.index, old.link, program));
                if (old.program != program) {
                    Bpf.replaceXdp(old.link, program, name);
                }
            }
        }
        if (!faults.isEmpty()) {
            throw new IOException(faults.getFirst());
        }
    }

    void close() {
        attached.values().forEach(port -> Libc.CALLS.close(port.link));
    }

    private @Nullable String faultOf(String name) throws IOException {
        if (name.equals(InterfaceSets.ANY)) {
            return "xdp consumes packets, so it needs the name of each tap port, and not any";
        }
        NetworkInterface known = NetworkInterface.getByName(name);
        InetAddress address =
                known == null ? null : known.inetAddresses().findFirst().orElse(null);
        if (address != null) {
            return "xdp consumes packets, so it is only for a dedicated tap port, and " + name + " has the address "
                    + address.getHostAddress() + "; use --offload kernel";
        }
        return devices.removesTags(name)
                ? name + " takes VLAN tags out before xdp can see them; run: ethtool -K " + name + " rxvlan off"
                : null;
    }
}
