#include <bits/stdc++.h>
using namespace std;

int main() {
    vector<long long> numbers;
    for (long long number; cin >> number;) numbers.push_back(number);
    sort(numbers.begin(), numbers.end());
    map<long long, int> counts;
    for (long long number : numbers) counts[number]++;
    long long sum = 0;
    for (auto [number, count] : counts) sum += number * count;
    cout << sum << '\n';
}
