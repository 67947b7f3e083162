// SPDX-License-Identifier: MIT
/** Calls java_library.c 15 times from each of two threads. */
public class Spin {
    static native void run();

    public static void main(String[] arguments) throws InterruptedException {
        System.load(arguments[0]);
        Runnable work = () -> {
            for (int i = 0; i < 15; i++) run();
        };
        Thread other = new Thread(work, "other");
        other.start();
        work.run();
        other.join();
    }
}
