import numpy as np
import pytest
import scipy.io
from PIL import Image, ImageOps

from kinetrace.core.errors import KinetraceError
from kinetrace.core.frame import Modality
from kinetrace.devices import SourceOptions, open_source
from tests.devices.files.makers import (
    bar_column,
    color_clip,
    depth_clip,
    depths,
    read,
    write_msr_bin,
    write_pictures,
)

CLIP = depth_clip(12)


@pytest.mark.parametrize("name", ["{}.png", "Depth {}.PNG", "кадр_{}.tif", "{:04}.pgm"])
def test_pictures_come_in_number_order_without_litter(tmp_path, name):
    write_pictures(tmp_path, CLIP, name)
    write_pictures(tmp_path, CLIP[:1], "background.png")
    for litter in ("._3.png", ".DS_Store", "Thumbs.db", "notes.txt"):
        (tmp_path / litter).write_text("litter")
    assert np.array_equal(depths(tmp_path), CLIP)


@pytest.mark.parametrize(
    ("depth_name", "color_name"),
    [
        ("{}.png", "{}.jpg"),
        ("depth_{}.png", "color_{}.png"),
        ("d{}.png", "c{}.png"),
        ("Depth/{}.png", "RGB/{}.png"),
    ],
)
def test_colour_beside_depth(tmp_path, depth_name, color_name):
    for name, clip in ((depth_name, CLIP), (color_name, color_clip(11))):
        folder, _, name = name.rpartition("/")
        write_pictures(tmp_path / folder, clip, name)
    frames = read(tmp_path)
    assert np.array_equal([frame.depth for frame in frames], CLIP)
    assert [bar_column(frame) for frame in frames[:11]] == list(range(11))
    assert frames[11].color is None
    assert read(tmp_path, color=False)[0].color is None


def test_two_deep_series_need_a_name_to_tell_them_apart(tmp_path):
    write_pictures(tmp_path, CLIP + 1, "left_{}.png")
    write_pictures(tmp_path, CLIP + 2, "right_{}.png")
    with pytest.raises(KinetraceError, match="more than one series"):
        read(tmp_path)
    write_pictures(tmp_path, CLIP, "depth_{}.png")
    assert np.array_equal(depths(tmp_path), CLIP)


def test_names_that_are_times(tmp_path):
    write_pictures(tmp_path, CLIP[:3], "1700000000.{}.png", numbers=["25", "5", "625"])
    assert [frame.time for frame in read(tmp_path)] == [0, 0.25, 0.375]
    assert np.array_equal(depths(tmp_path), CLIP[:3])


def test_eight_bit_pictures_are_colour_unless_stated(tmp_path):
    grey = (CLIP >> 4).astype(np.uint8)
    write_pictures(tmp_path, grey)
    assert read(tmp_path)[0].modality is Modality.COLOR
    assert np.array_equal(depths(tmp_path, is_depth=True), grey)


@pytest.mark.parametrize(
    ("odd_one", "message"), [(CLIP[:1, :20], "changes from 64x48"), (color_clip(1), r"5\.png")]
)
def test_a_picture_unlike_the_others_is_named(tmp_path, odd_one, message):
    write_pictures(write_pictures(tmp_path, CLIP), odd_one, numbers=[5])
    with pytest.raises(KinetraceError, match=message):
        read(tmp_path)


def test_a_frame_list_cannot_point_outside_its_folder(tmp_path):
    write_pictures(tmp_path / "other", CLIP[:1])
    (tmp_path / "tum").mkdir()
    (tmp_path / "tum/depth.txt").write_text("1.0 ../other/0.png\n")
    with pytest.raises(KinetraceError, match="outside its folder"):
        read(tmp_path / "tum")


@pytest.mark.parametrize("layout", [np.asarray, np.asfortranarray, lambda clip: clip[..., None]])
@pytest.mark.parametrize("dtype", ["<u2", ">u2", "i4", "f4", "f8"])
def test_npy(tmp_path, layout, dtype):
    np.save(tmp_path / "a.npy", layout(CLIP.astype(dtype)))
    frame = next(open_source(tmp_path / "a.npy").frames_from(7))
    assert np.array_equal(frame.depth, CLIP[7])
    assert frame.depth.dtype == np.uint16
    assert frame.depth.flags.c_contiguous and frame.depth.flags.writeable


def test_npy_with_frames_last_and_of_colour(tmp_path):
    np.save(tmp_path / "last.npy", np.ones((240, 320, 3), np.uint16))
    assert depths(tmp_path / "last.npy").shape == (3, 240, 320)
    np.save(tmp_path / "color.npy", color_clip())
    assert bar_column(read(tmp_path / "color.npy")[4]) == 4


def test_impossible_depths_are_unknown(tmp_path):
    np.save(tmp_path / "a.npy", [[[np.nan, np.inf, -np.inf, -1, 70, 1e300, 1.2346]]])
    assert depths(tmp_path / "a.npy", depth_scale=1000).ravel().tolist() == [0] * 6 + [1235]


def test_msr_bin_reads_like_its_matlab_copy(tmp_path):
    scipy.io.savemat(tmp_path / "a.mat", {"depth": np.moveaxis(CLIP, 0, 2)})
    path = write_msr_bin(tmp_path / "no suffix", CLIP)
    assert np.array_equal(depths(path), CLIP[:, :, ::-1] * 5)
    assert np.array_equal(depths(path), depths(tmp_path / "a.mat"))
    assert np.array_equal(next(open_source(path).frames_from(11)).depth, depths(path)[11])


@pytest.mark.parametrize("compress", [False, True])
@pytest.mark.parametrize("dtype", ["u2", "i4", "f4", "f8"])
def test_matlab_clip_among_other_variables(tmp_path, compress, dtype):
    others = {"a": 1, "text": "words", "record": {"x": [1, 2]}, "nothing": np.zeros((0, 3))}
    variables = others | {"d_depth": np.moveaxis(CLIP, 0, 2).astype(dtype), "z": 2}
    scipy.io.savemat(tmp_path / "a.mat", variables, do_compression=compress)
    assert np.array_equal(depths(tmp_path / "a.mat", mirrored=False), CLIP)
    scipy.io.savemat(tmp_path / "b.mat", others, do_compression=compress)
    with pytest.raises(KinetraceError, match="d_depth"):
        read(tmp_path / "b.mat")


def test_a_pgm_keeps_its_values_whatever_largest_one_it_states(tmp_path):
    depth = depth_clip(1)[0]
    heading = b"P5\n# depth 12\n%d %d\n4095\n" % depth.shape[::-1]
    (tmp_path / "0.pgm").write_bytes(heading + depth.astype(">u2").tobytes())
    assert np.array_equal(depths(tmp_path), [depth])


@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_and_flipped_as_its_exif_says(tmp_path, orientation):
    picture = np.zeros((48, 64, 3), np.uint8)
    picture[:16, :32] = 255
    exif = Image.Exif()
    exif[0x112] = orientation
    Image.fromarray(picture).save(tmp_path / "0.jpg", exif=exif)
    with Image.open(tmp_path / "0.jpg") as stored:
        shown = np.array(ImageOps.exif_transpose(stored))
    assert np.array_equal(read(tmp_path)[0].color > 128, shown > 128)


@pytest.mark.parametrize(("shape", "focal_px"), [((576, 640), 504), ((424, 512), 365)])
def test_depth_of_one_camera_s_size_gets_that_camera_s_lens(tmp_path, shape, focal_px):
    np.save(tmp_path / "a.npy", np.ones((1, *shape), np.uint16))
    assert read(tmp_path / "a.npy")[0].intrinsics.fx == focal_px


def test_guesses_that_the_file_speaks_against_are_told(tmp_path):
    every_second = write_pictures(tmp_path / "a", depth_clip(3), numbers=[2, 4, 6])
    assert "between numbers 2 and 4" in open_source(every_second).notices[0]
    assert not open_source(every_second, SourceOptions(fps=15)).notices
    assert not open_source(write_pictures(tmp_path / "b", depth_clip(3))).notices
    scipy.io.savemat(tmp_path / "own.mat", {"depth": depth_clip(3).T})
    assert "mirrored, at 5 mm a unit" in open_source(tmp_path / "own.mat").notices[0]
