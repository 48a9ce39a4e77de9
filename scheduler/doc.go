// Package scheduler runs systems over a world, in parallel and with the same
// result for any number of workers.
//
// A [System] has a name, a place in the order, and a Create function that runs
// once. Create asks for the data that the system needs and returns its step:
//
//	advance := scheduler.System{
//		Name: "advance", After: []string{"drag"},
//		Create: func(s *scheduler.Setup) scheduler.Step {
//			p, v := scheduler.Writes(s, pos), scheduler.Reads(s, vel)
//			return s.EachTile(func(t scheduler.Tile) {
//				ps, vs := p.In(t), v.In(t)
//				for i := range ps {
//					ps[i].X += vs[i].X
//				}
//			})
//		},
//	}
//
// What Create asks for is the system's access set. From it the scheduler knows
// which systems may run at once, and which may be fused: run back to back on
// one cache-sized tile before the next is touched.
//
// # By task
//
//   - Run frames: [New], [Scheduler.Step], [Scheduler.Close].
//   - Run in real time: [NewLoop], [System.Fixed], [ClockOf].
//   - Run each system yourself: [Scheduler.Drive].
//   - Change the schedule: [Scheduler.Add], [Scheduler.Remove].
//   - Choose a kind of step: [Setup.EachTile], [Setup.Task], [Setup.Exclusive].
//   - Work on a tile's rows: [Reads], [Writes], [ReadsLanes], [WritesLanes],
//     [Setup.Where], [Scratch].
//   - Feed a kernel that swathgen has compiled: [Input], [Port], [System.Where].
//   - Draw random numbers: [Tile.Dice], [Tile.Rand], [Draws], [Setup.Samples].
//   - Reach other data: [LooksUp], [Updates], [Setup.Query], [Setup.Consults],
//     [ReadsResource], [WritesResource].
//   - Hand values down a hierarchy: [Parent].
//   - Use types that are known only at run time: [Setup.Declare], [Setup.ReadsAny].
//   - Create and destroy in bulk: [Births], [Setup.Deaths].
//   - Affect other entities: [Accumulates], [Setup.Commands], [Queues], [Emits],
//     [Receives], [Reduces].
//   - Find a fault: [Options.Check], [Scheduler.Watch].
//   - React to changes: [Setup.Changed], [Tracks], [System.If].
//   - See what happens: [Scheduler.Plan], [Scheduler.Timings], [Scheduler.FrameTimings].
//   - Give a tool a turn between frames: [Monitor].
//
// # Concurrency
//
// A tile step is called from several goroutines at once, so it must not change
// variables that it captures. Slices from a step's handles last until the step
// returns. A Scheduler itself is for one goroutine at a time, and nothing else
// may use its world during a frame. Other goroutines go through a [Loop].
package scheduler
