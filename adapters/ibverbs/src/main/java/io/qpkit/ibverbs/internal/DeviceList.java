package io.qpkit.ibverbs.internal;

import io.qpkit.verbs.DeviceUnavailableException;
import java.util.ArrayList;
import java.util.List;

/** The result of {@code ibv_get_device_list}. An entry can be opened until the list is closed. */
final class DeviceList implements AutoCloseable {
    /** @param node the device's file under {@code /dev/infiniband} */
    record Entry(long address, String name, String node, boolean iwarp) {}

    private static final String WITHOUT_HARDWARE =
            "Without a NIC, add a software device ('rdma link add rxe0 type rxe netdev eth0', as root), or use 'qpkit exec -- qpkit run --device ibverbs:soft0'";

    private final Transport transport;
    private final String prefix;
    private final long list;
    private final List<Entry> entries = new ArrayList<>();

    private DeviceList(Transport transport, String prefix, Words answer) {
        this.transport = transport;
        this.prefix = prefix;
        list = answer.take();
        int count = answer.takeInt();
        for (int i = 0; i < count; i++) {
            Words words = Words.begin().put(list).put(i);
            transport.call(Call.READ_DEVICE, words);
            entries.add(new Entry(words.take(), words.takeText(), words.takeText(), words.takeFlag()));
        }
    }

    /** Never empty. */
    static DeviceList get(Transport transport, String prefix) throws DeviceUnavailableException {
        Words words = Words.begin();
        int status = transport.call(Call.GET_DEVICE_LIST, words);
        if (status == Status.ENOSYS) {
            throw new DeviceUnavailableException(
                    "the kernel offers no RDMA devices; load the NIC's driver and ib_uverbs ('modprobe ib_uverbs'). "
                            + WITHOUT_HARDWARE);
        }
        if (status != 0) {
            throw new DeviceUnavailableException(
                    Status.describe(status, "ibv_get_device_list") + "; check that 'ibv_devices' works for this user");
        }
        DeviceList devices = new DeviceList(transport, prefix, words);
        if (devices.entries.isEmpty()) {
            devices.close();
            throw new DeviceUnavailableException(
                    "libibverbs finds no device. If 'rdma link' shows one, install its provider (Debian: apt-get install ibverbs-providers) and, in a container, pass /dev/infiniband in. "
                            + WITHOUT_HARDWARE);
        }
        return devices;
    }

    /** As users give them to {@code --device}. */
    List<String> names() {
        return entries.stream().map(entry -> prefix + entry.name()).toList();
    }

    Entry find(String name) throws DeviceUnavailableException {
        int index = names().indexOf(name);
        if (index < 0) {
            throw new DeviceUnavailableException(
                    "there is no device " + name + "; libibverbs has " + String.join(", ", names()));
        }
        return entries.get(index);
    }

    @Override
    public void close() {
        transport.call(Call.FREE_DEVICE_LIST, Words.begin().put(list));
    }
}
