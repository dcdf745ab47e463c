import java.io.*;
import java.math.*;
import java.util.*;
import java.util.stream.*;

/** Uses the parts of the library that solutions use, so that their classes are archived. */
class Trainer {
    public static void main(String[] arguments) throws IOException {
        Scanner scanner = new Scanner(new ByteArrayInputStream("3 4 1.5 word\nline\n".getBytes()));
        long sum = scanner.nextInt() + scanner.nextLong() + (long) scanner.nextDouble() + scanner.next().length();
        sum += scanner.nextLine().length() + (scanner.hasNextInt() ? 1 : 0) + (new Scanner(System.in).hasNext() ? 1 : 0);
        BufferedReader reader = new BufferedReader(new InputStreamReader(new BufferedInputStream(System.in)));
        sum += new StreamTokenizer(reader).nextToken() + Integer.parseInt(new StringTokenizer("1 2").nextToken());

        List<Integer> list = Arrays.stream("3 1  2".split("\\s+")).map(Integer::parseInt).collect(Collectors.toList());
        list.sort((left, right) -> right - left);
        list.sort(Comparator.<Integer>comparingInt(number -> -number).thenComparing(Comparator.reverseOrder()));
        Map<Integer, Long> counts = new TreeMap<>();
        list.forEach(number -> counts.merge(number, 1L, Long::sum));
        new HashMap<Integer, List<Integer>>().computeIfAbsent(1, key -> new LinkedList<>()).addAll(new TreeSet<>(list));
        sum += new PriorityQueue<>(list).poll() + new ArrayDeque<>(list).peek() + new LinkedHashSet<>(list).size();
        int[] array = list.stream().filter(number -> number > 0).sorted().mapToInt(Integer::intValue).toArray();
        Arrays.sort(array);
        Collections.shuffle(list, new Random(1));
        sum += IntStream.range(0, 3).map(index -> array[index]).sum() + new BitSet().size() + new Stack<Long>().size();

        PrintWriter writer = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out)));
        writer.printf("%d %.3f %s%n", sum, Math.sqrt(2), BigInteger.TEN.pow(30).mod(BigInteger.valueOf(7)));
        writer.println(new BigDecimal("1.25").setScale(1, RoundingMode.HALF_UP) + " " + 0.1 + Arrays.toString(array));
        writer.println(list.stream().map(String::valueOf).collect(Collectors.joining(" ")));
        writer.flush();
    }
}
