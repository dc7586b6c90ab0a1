package io.qpkit.verbs;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class ForwardingDeviceTest {
    /** A default method that is not passed on would answer for the device. */
    @Test
    void everyMethodOfDeviceReachesTheInnerOne() throws Exception {
        List<Method> reached = new ArrayList<>();
        Device inner = (Device) Proxy.newProxyInstance(
                Device.class.getClassLoader(), new Class<?>[] {Device.class}, (proxy, method, arguments) -> {
                    reached.add(method);
                    return zero(method.getReturnType());
                });
        List<Method> all = Arrays.stream(Device.class.getDeclaredMethods())
                .filter(method -> Modifier.isPublic(method.getModifiers()))
                .toList();
        for (Method method : all) {
            method.invoke(
                    new ForwardingDevice(inner) {},
                    Arrays.stream(method.getParameterTypes())
                            .map(ForwardingDeviceTest::zero)
                            .toArray());
        }
        assertThat(reached).isEqualTo(all);
    }

    private static Object zero(Class<?> type) {
        return type == void.class ? null : Array.get(Array.newInstance(type, 1), 0);
    }
}
