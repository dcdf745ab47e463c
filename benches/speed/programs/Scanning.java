import java.util.*;

public class Scanning {
    public static void main(String[] arguments) {
        Scanner scanner = new Scanner(System.in);
        List<Long> numbers = new ArrayList<>();
        while (scanner.hasNextLong()) numbers.add(scanner.nextLong());
        numbers.sort((left, right) -> Long.compare(left, right));
        long sum = 0;
        for (long number : numbers) sum += number;
        System.out.println(sum + "");
    }
}
