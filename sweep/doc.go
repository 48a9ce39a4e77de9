// Package sweep runs a model over many parameters and seeds, on one machine or on a
// cluster, and makes one table of the results.
//
//	type params struct {
//		Beta  float64 `help:"the chance of infection"`
//		Nodes int
//	}
//
//	type result struct{ Cases, Steps int }
//
//	func trial(t *sweep.Trial, p params) (result, error) { ... } // draws from t.Seed
//
//	func main() { sweep.New(params{Beta: 0.02, Nodes: 1000}, trial).Main() }
//
// The program then has a flag for each parameter, and those that -h lists:
//
//	model -beta 0:0.05:0.005 -nodes 1e3,1e4 -replicates 20 -out cases.parquet
//	model -beta 0..0.05 -nodes 100..1e5:log -samples 500 -out cases.parquet -slurm 50
//
// The table's columns are trial, the parameters, replicate, seed and the results.
// Structs are flattened and named as in package record. The rows are in the order of the
// trials, and do not depend on cores, shards or interruptions.
//
// With -out cases.parquet, each trial is kept in the folder cases.sweep as soon as it
// ends, and the same command goes on with those that are missing or have failed.
//
// To reuse worlds from trial to trial, see [Reuse]. To get checksums and the inspector, see
// [Trial.Attach]. To use the results in the same program, see [Study.Report].
package sweep
